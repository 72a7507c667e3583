"""Starting with nothing but an expression file."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driver import Tab, serve
from benchmarks.knowledge import ids
from grncore.examples import EXAMPLES
from tests.browser.explore import graph, table
from tests.browser.test_data import details
from tests.knowledge.publisher import publishing


@pytest.fixture
def blood(tmp_path):
    """The blood cell example's expression alone, under Ensembl ids."""
    cells = pd.read_csv(EXAMPLES["pbmc"].files["expression"], sep="\t", index_col=0)
    cells.rename(index=ids("human", r"ensg\d+").to_dict()).to_csv(path := tmp_path / "blood.csv")
    return path


@pytest.mark.browser
def test_five_clicks_lead_from_one_human_file_to_active_regulators(
    browser, public_data, blood, tmp_path
):
    files = {"CollecTRI_regulons.csv": (public_data / "formats/collectri.csv").read_bytes()}
    with (
        publishing(files) as publisher,
        serve(tmp_path, GRNCORE_DOWNLOADS=publisher.url, GRNCORE_CACHE=str(tmp_path)) as server,
    ):
        tab = Tab(browser, server.url).open()
        tab.go("Data")  # 1
        tab.drop(blood)  # 2
        expect(tab.keyed("organism").get_by_role("combobox")).to_have_value("Human")
        assert not publisher.requests

        tab.click("CollecTRI")  # 3
        expect(tab.page).to_have_title("Explore · grncore")
        expect(tab.settle().keyed("verdict")).to_contain_text("prior")
        expect(tab.keyed("verdict").get_by_role("button", name="Check")).to_have_count(0)
        assert graph(tab, "g.all.length") > 50

        tab.go("Regulators").settle()  # 4; on a whole genome, asking for the verdict is a fifth
        assert "SPI1" in tab.page.locator("body").text_content()

        details(tab.go("Data"), "Public priors").settle()
        assert "CollecTRI (version 2.0, downloaded on" in tab.text()
        tab.click("Use DoRothEA")
        expect(tab.page.get_by_test_id("stAlertContentError")).to_contain_text("error 404")
        for name in ("DoRothEA", "TRRUST"):
            tab.page.locator("[class*=st-key-compared]").get_by_text(name).click()
            tab.settle()
        tab.click("Compare").settle()
        expect(tab.keyed("prior-verdict")).to_contain_text("CollecTRI fits these data")
        assert "These data can use 2," in details(tab, "Prior").text()
        assert [request[1] for request in publisher.requests] == [
            "/CollecTRI_regulons.csv",
            "/dorothea_ABC.tsv",
        ]
        assert not tab.close()
        assert "Traceback" not in server.log.read_text()


def test_the_organism_can_be_turned_off_and_a_regulon_tested(open_tab, tmp_path):
    tab = open_tab("data?example=pbmc").settle()
    tab.select("organism", "Other or none").settle()
    assert "CollecTRI" not in tab.text()
    tab.click("Undo").settle()
    assert "CollecTRI" in tab.text()

    tab.go("Explore").settle().select("regulator", "SPI1").click("Function", "radio").settle()
    assert float(table(tab, "enrichment")[0][4]) < 0.05
    (tmp_path / "wrong.gmt").write_text("just a line\n")
    (tmp_path / "sets.gmt").write_text("<b>myeloid</b>\t\tLYZ\tCST3\tTYROBP\tFCER1G\tAIF1\tLST1\n")
    tab.select("gene-sets", "My GMT").upload("gmt-upload", tmp_path / "wrong.gmt").settle()
    assert "This is not a GMT file" in tab.text()
    tab.upload("gmt-upload", tmp_path / "sets.gmt").settle()
    assert table(tab, "enrichment")[0][0] == "<b>myeloid</b>"
    tab.select("gene-sets", "GO process").select("function-genes", "A module").settle()
    assert len(table(tab, "modules")) > 2
    tab.keyed("graph-module").scroll_into_view_if_needed()
