import threading
from types import SimpleNamespace

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from grncore.evaluate.experiments import EXPERIMENTS
from grncore.plots.experiments import readable_table
from grncore.ui.experiments import QUESTIONS, _kept_for
from tests.ui.asking import on_example

EXPERIMENT = EXPERIMENTS["leave-out"]
DEFAULT = {"methods": list(EXPERIMENT.methods), "settings": {}}


@pytest.mark.parametrize(
    ("saved", "kept"),
    [
        (
            {"methods": ["men", "clr", 1], "settings": {"repeats": "3"}},
            {"methods": ["men"], "settings": {"repeats": 3}},
        ),
        ({"methods": ["men"], "settings": {"repeats": 0}}, DEFAULT),
        ({"methods": 1, "settings": {}}, DEFAULT),
        ({"settings": []}, DEFAULT),
        ("text", DEFAULT),
    ],
)
def test_saved_settings_that_do_not_fit_are_reset(saved, kept):
    session = SimpleNamespace(pages={"experiments": {EXPERIMENT.name: saved}})
    assert _kept_for(session, EXPERIMENT) == kept


def test_a_table_has_headings_in_words_and_keeps_the_digits_of_small_and_large_values():
    table = pd.DataFrame({"weight": [0.01, 2 / 3, 12345.6], "fp": 7.0, "fp_sd": [0.512, 0, None]})
    assert readable_table(table, has_gold=False).to_dict("list") == {
        "Weight": ["0.01", "0.667", "12,346"],
        "Unconfirmed edges": ["7 ± 0.51", "7", "7"],
    }


def test_every_experiment_is_under_one_question():
    assert sorted(name for names in QUESTIONS.values() for name in names) == sorted(EXPERIMENTS)


def script():
    from grncore.ui.router import main

    main()


def test_a_cancelled_run_is_not_offered_again_with_its_old_settings():
    session, release = on_example("tiny"), threading.Event()
    session.jobs.request(f"experiment-{EXPERIMENT.name}", "old", lambda _: release.wait()).cancel()
    release.set()
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["session"], app._page_hash = session, calc_hash("experiments")
    labels = [button.label for button in app.run().button]
    assert "Run" in labels and "Start again" not in labels
