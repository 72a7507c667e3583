"""What edges are called. Only a gold standard can show that an edge is wrong."""

import re

_WITHOUT_GOLD = {
    "right": "confirmed",
    "wrong": "unconfirmed",
    "Right": "Confirmed",
    "Wrong": "Unconfirmed",
}
_WORDS = re.compile("|".join(rf"(?<![A-Za-z]){word}(?![a-z])" for word in _WITHOUT_GOLD))


def worded(text: str, has_gold: bool) -> str:
    """One of our own labels or sentences, never a user's text, in the words that fit."""
    return text if has_gold else _WORDS.sub(lambda found: _WITHOUT_GOLD[found[0]], text)
