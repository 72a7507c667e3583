import io

import pandas as pd
from playwright.sync_api import expect

from tests.browser.explore import click_edge, counts, saved_table
from tests.sequence import toy


def test_from_a_genome_and_counts_to_regulators_and_their_targets(open_tab, tmp_path):
    files, (values, samples) = toy.write_toy(tmp_path), toy.toy_counts()
    values.to_csv(tmp_path / "counts.csv")
    samples.to_csv(tmp_path / "samples.csv", index=False)
    tab = open_tab("data")
    tab.drop(
        files["genome"], files["annotation"], tmp_path / "counts.csv", tmp_path / "samples.csv"
    )

    # JASPAR does not know these genes, which is said; their own motifs put that right.
    tab.click("Build the prior").settle()
    expect(tab.page.get_by_test_id("stAlertContentError")).to_contain_text("No set of JASPAR")
    expect(tab.page.get_by_test_id("stAlertContentError")).to_be_in_viewport()
    expect(tab.drop(files["motifs"]).page.get_by_test_id("stAlertContentError")).to_have_count(0)
    tab.click("Build the prior").settle()
    built = saved_table(tab, "built-prior")
    assert counts(tab)["Prior edges"] == str((built["regulator"] != built["target"]).sum())

    tab.click("Find the regulators").settle()
    ranking = tab.download(tab.keyed("download-regulators-tsv").get_by_role("button"))
    assert pd.read_table(io.BytesIO(ranking))["regulator"][0] == "Beta"

    tab.go("Explore").settle()
    regulator, _ = click_edge(tab, "e.kind === 'prior'")
    tab.settle()
    expect(tab.keyed("details")).to_contain_text("The best site")
    letters = tab.keyed("figure-logo-0").locator(".shapelayer path")
    assert letters.count() >= len(toy.CONSENSUS[regulator])
    expect(tab.keyed("figure-sites-0")).to_contain_text("Bases from the start of")

    tab.click("New targets", role="radio").settle()
    targets = saved_table(tab, "new-targets")
    planted = toy.toy_genome()[1].set_index("symbol")["regulator"]
    assert targets["regulator"].tolist() == planted[targets["target"]].tolist()
    assert targets["site_sequence"].tolist() == targets["regulator"].map(toy.CONSENSUS).tolist()
