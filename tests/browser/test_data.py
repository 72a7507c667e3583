import io
import re
import zipfile

import pandas as pd
from playwright.sync_api import expect

import grncore
from grncore.examples import EXAMPLES
from tests.browser.explore import counts

TINY = EXAMPLES["tiny"].files
HOSTILE = "<img src=x onerror=alert(1)> **b** [a](//a.test) :red[c]"


def errors(tab):
    return tab.settle().page.get_by_test_id("stAlertContentError")


def details(tab, name):
    """Unfold one of the parts under the list of files."""
    tab.keyed("data-part").get_by_role("radio", name=re.compile(f"^{name}")).click()
    tab.settle(jobs=False)
    expect(tab.page.get_by_test_id("stException")).to_have_count(0)
    return tab


def test_files_are_recognised_put_right_and_kept(open_tab, tmp_path):
    tab = open_tab("data")
    templates = tab.download(tab.page.get_by_role("button", name="Templates"))
    zipfile.ZipFile(io.BytesIO(templates)).extractall(tmp_path)
    turned = tmp_path / "turned.csv"
    pd.read_csv(tmp_path / "expression.tsv", sep="\t", index_col=0).T.to_csv(turned)

    tab.drop(turned)
    expect(tab.keyed("next-step")).to_contain_text("No prior yet")
    details(tab, "Options").select("read-orientation", "columns")
    assert counts(tab).items() >= {"Genes": "10", "Samples": "45", "Prior edges": "none"}.items()

    tab.drop(tmp_path / "samples.tsv", tmp_path / "prior.tsv", tmp_path / "gold.tsv")
    assert counts(tab).items() >= {"Prior edges": "9", "Gold edges": "10"}.items()
    tab.take_for("gold.tsv", "unused")
    assert "Gold edges" not in counts(tab)
    details(tab, "Samples")
    expect(tab.keyed("figure-sample-pca").locator(".point")).to_have_count(45)
    assert "Time series (2)" in tab.text()
    assert "Perturbations (5)" in tab.text()
    tab.select("drop-samples", "condition24")
    tab.page.keyboard.press("Escape")
    details(tab, "Options").keyed("option-most_variable").locator("input").fill("2")
    tab.page.keyboard.press("Enter")
    before = counts(tab)
    assert (before["Regulators"], before["Samples"]) == ("5", "44")
    assert 5 <= int(before["Genes"]) <= 7

    assert counts(tab.reload()) == before
    expect(tab.keyed("files")).to_contain_text("turned.csv")


def test_a_bad_file_gets_one_message_and_holds_up_no_other(open_tab, tmp_path):
    tab = open_tab("data").drop(TINY["expression"])
    loaded = counts(tab)
    bad = tmp_path / "bad.tsv"
    bad.write_text(f"gene\ta\tb\tc\nx\t1.5\t2\t3\ny\t2\t**high**\t1\n{HOSTILE}\t1\t2\t4\n")
    tab.upload("upload-expression", bad)
    expect(errors(tab)).to_contain_text("bad.tsv: Row 3 (y), column b: '**high**' is not a number.")
    assert counts(tab) == loaded
    tab.click("Undo")
    expect(errors(tab)).to_have_count(0)
    assert counts(tab) == loaded

    prior, aliases = tmp_path / "`symbols` *x*.tsv", tmp_path / "aliases.tsv"
    prior.write_text(f"regulator\ttarget\n{HOSTILE}\tsecond\n")
    aliases.write_text(f"{HOSTILE}\ttfA\nsecond\tg1\n")
    tab.drop(prior, TINY["gold"])
    expect(errors(tab)).to_have_count(1)
    assert counts(tab)["Gold edges"] == "10"
    assert f"{prior.name}: None of its edges" in tab.text()
    assert f"names like {HOSTILE}, second; the data have names like g1" in tab.text()
    tab.upload("aliases-0", aliases)
    expect(errors(tab)).to_have_count(0)
    assert counts(tab)["Prior edges"] == "1"


def test_a_prior_has_weighted_sources_and_can_be_typed(open_tab):
    tab = details(open_tab("data?example=tiny"), "Prior")
    assert counts(tab)["Prior edges"] == "9"
    tab.keyed("typed-edges").locator("textarea").fill("TFD g1 activates\ntfE unmeasured")
    tab.click("Use these edges")
    assert counts(tab)["Prior edges"] == "11"
    tab.keyed("source-label-1").locator("input").fill("hunches")
    tab.page.keyboard.press("Enter")
    tab.settle().keyed("source-weight-0").locator("input").fill("0")
    tab.page.keyboard.press("Enter")
    assert counts(tab)["Prior edges"] == "2"
    assert "can use 1 of the whole prior's 2 edges" in tab.text()


def test_an_outside_network_needs_no_expression_and_a_project_reopens(open_tab, tmp_path):
    (network := tmp_path / "genie3.tsv").write_bytes(TINY["gold"].read_bytes())
    tab = open_tab("data").drop(network, TINY["prior"])
    assert counts(tab).items() >= {"Network's edges": "10", "Prior edges": "9"}.items()
    for name in ("Samples", "Prior", "Options"):
        details(tab, name)

    grncore.save(grncore.load_example("small"), tmp_path / "my.grncore")
    (tmp_path / "more.txt").write_text("TF\ttarget\nTF15\tTF01\n")
    tab.drop(tmp_path / "my.grncore", tmp_path / "more.txt").reply()
    assert counts(tab).items() >= {"Genes": "100", "Prior edges": "121"}.items()
    for name in ("Notices", "Prior", "Samples"):
        details(tab, name)
