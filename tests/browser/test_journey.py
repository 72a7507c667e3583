"""From an empty app to an answer, as a biologist with one small experiment would go."""

from playwright.sync_api import expect


def test_two_clicks_lead_from_the_dexamethasone_files_to_nr3c1_and_a_report(open_tab, public_data):
    study = public_data / "studies/dexamethasone"
    tab = open_tab("data")
    tab.drop(study / "counts.csv.gz", study / "samples.csv", public_data / "formats/collectri.csv")
    expect(tab.keyed("next-step")).to_contain_text("treated with control (dex)")
    expect(tab.keyed("next-step")).to_contain_text("paired by celltype")

    tab.click("Find the regulators").settle()  # 1
    expect(tab.page).to_have_title("Regulators · grncore")
    expect(tab.page.get_by_test_id("stMain").get_by_text("NR3C1").first).to_be_in_viewport()

    report = tab.download(tab.keyed("report").get_by_role("button")).decode()  # 2
    assert "NR3C1" in report and "paired by celltype" in report and "counts.csv.gz" in report


def test_pasted_genes_lead_to_their_regulator(open_tab):
    tab = open_tab("data").click("Paste genes")
    tab.keyed("pasted-genes").locator("textarea").fill(
        "recA, sulA, umuC, umuD, dinB, dinD, dinI, uvrA, uvrB, recN, ruvA, ruvB, polB, ssb, yebG"
    )
    tab.click("Use these genes").settle()
    tab.keyed("next-step").get_by_role("button").first.click()
    expect(tab.page).to_have_title("Regulators · grncore")
    expect(tab.settle().page.get_by_test_id("stMain")).to_contain_text("lexA", ignore_case=True)
