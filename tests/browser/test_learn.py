from playwright.sync_api import expect

from grncore.refinement import RELATIVES

SLIDERS = {
    "Why indirect edges arise": "learn-kept",
    "How a prior removes them": "learn-indirect",
    "What g and θ do": "learn-g",
    "What a wrong prior does": "learn-false",
    "Why scoring on your own prior flatters": "learn-answers",
}


def test_every_lesson_answers_its_slider(open_tab):
    tab = open_tab("learn").settle()
    for relative in RELATIVES:
        expect(tab.keyed("figure-family")).to_contain_text(relative)
    finding = tab.page.get_by_test_id("stAlertContentSuccess")
    for title, slider in SLIDERS.items():
        tab.keyed("lesson").get_by_text(title).click()
        tab.settle()
        before = finding.inner_text()
        tab.slide(slider, 0.2).settle()
        expect(finding).not_to_have_text(before, use_inner_text=True)
