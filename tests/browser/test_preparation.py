import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_data import counts, details
from tests.read.test_quality import COUNTS, SAMPLES


def test_quality_decisions_are_shown_and_undone(open_tab, tmp_path):
    frame = COUNTS.assign(s0=COUNTS["s0"] // 300)
    frame.to_csv(tmp_path / "counts.csv")
    design = {"batch": list("ab") * 6, "condition": np.repeat(["fed", "starved"], 6)}
    pd.DataFrame(design, SAMPLES).to_csv(tmp_path / "design.csv", index_label="sample")
    tab = open_tab("data").drop(tmp_path / "counts.csv", tmp_path / "design.csv")
    assert counts(details(tab, "Notices"))["Samples"] == "11"
    saved = tab.download(tab.page.get_by_role("button", name="TSV"))
    assert pd.read_table(io.BytesIO(saved))[["kind", "name"]].values.tolist() == [["sample", "s0"]]
    tab.click("Keep them")
    assert counts(tab)["Samples"] == "12"

    details(tab, "Samples").select("colour-by", "condition")
    expect(tab.keyed("figure-sample-pca").locator(".legendtext")).to_have_text(["fed", "starved"])

    details(tab, "Options").select("read-skip_columns", "s7")
    assert counts(tab)["Samples"] == "11"
