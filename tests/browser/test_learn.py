import re
from itertools import combinations

from playwright.sync_api import expect

from grncore.refinement import RELATIVES

SLIDERS = {
    "Why indirect edges arise": "learn-kept",
    "How a prior removes them": "learn-indirect",
    "What g and θ do": "learn-g",
    "What a wrong prior does": "learn-false",
    "Why scoring on your own prior flatters": "learn-answers",
}


def test_every_lesson_answers_its_slider_in_sight_on_a_small_laptop(open_tab):
    tab = open_tab("learn", size=(1024, 768)).settle()
    check_the_family_tree_is_legible(tab)
    tab.page.set_viewport_size({"width": 1280, "height": 650})
    conclusion = tab.page.get_by_test_id("stAlertContentSuccess")
    for title, slider in SLIDERS.items():
        expect(tab.keyed("heading")).to_contain_text(title)
        expect(tab.keyed("terms")).to_be_in_viewport(ratio=1)
        before = conclusion.inner_text()
        expect(tab.keyed(slider)).to_be_in_viewport(ratio=1)
        tab.slide(slider, 0.2).settle()
        expect(conclusion).not_to_have_text(before, use_inner_text=True)
        expect(conclusion).to_be_in_viewport(ratio=1)
        if slider != "learn-answers":
            tab.click("Next").settle()


def overlap(one, other):
    ends = [("left", "right"), ("top", "bottom")]
    return all(min(one[b], other[b]) - max(one[a], other[a]) > 1 for a, b in ends)


def check_the_family_tree_is_legible(tab):
    tab.slide("learn-kept", 1).settle()
    tree = tab.keyed("figure-family")
    for relative in RELATIVES:
        expect(tree).to_contain_text(re.compile(relative.replace("-", "- *")))
    expect(tree.locator(".main-svg").first).to_have_attribute("width", re.compile(r"^[23]\d\d"))
    measure = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    labels, nodes = (tree.locator(part).evaluate_all(measure) for part in (".textpoint", ".point"))
    (frame,) = tree.evaluate_all(measure)
    assert len(labels) == len(RELATIVES) + 2
    assert not [pair for pair in combinations(labels + nodes, 2) if overlap(*pair)]
    assert all(frame["left"] <= box["left"] and box["right"] <= frame["right"] for box in labels)
