from playwright.sync_api import expect

from tests.browser.test_data import counts, details, errors
from tests.read.test_edge_cases import CASES, DATA


def test_a_file_of_edges_is_put_right_beside_its_error(open_tab, tmp_path):
    ranking = tmp_path / "ranking.csv"
    ranking.write_text("tf,target,x,y\nSOX2,ALB,0.1,0.9\nSOX2,APOE,0.5,0.2\n")
    tab = open_tab("data").drop(DATA, CASES / "gmt-standard/p.gmt", ranking)
    assert counts(tab).items() >= {"Regulators": "3", "Prior edges": "9"}.items()
    expect(errors(tab)).to_contain_text("Any of x, y could be the score")
    expect(errors(tab)).to_contain_text("“Score column”")
    tab.keyed("mend-0").get_by_role("combobox").click()
    tab.page.get_by_role("option", name="y", exact=True).click()
    expect(errors(tab)).to_have_count(0)
    details(tab, "Options").select("read-file", "ranking.csv").select("read-undirected", "yes")
    assert counts(tab)["Network's edges"] == "4"
