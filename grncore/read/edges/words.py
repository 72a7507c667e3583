"""What the words in a file of edges say of an edge's sign and its confidence."""

import re

from grncore.read.vocabulary import SIGN_WORDS, STRENGTH_WORDS

_DOROTHEA_GRADES = {"a": 1.0, "b": 0.8, "c": 0.6, "d": 0.4, "e": 0.2}
_REGULONDB_GRADES = {"c": "confirmed", "s": "strong", "w": "weak", "?": "weak"}
_RAISES = re.compile(r"activat|induc|stimulat|up.?regulat|positive|increas|enhanc|sigma.?factor")
_LOWERS = re.compile(
    r"repress|inhibit|down.?regulat|negative|decreas|suppress|silenc|terminat|attenuat"
)
_REVERSED = re.compile(
    r"\b(anti.?(?=activ|repress|termin|sigma)|de.?(?=repress|activ)|in(?=activ))"
)


def sign_of(phrase: str) -> int | None:
    """1, -1, 0 for either, or None if the phrase says nothing of a sign."""
    if phrase in SIGN_WORDS:
        return SIGN_WORDS[phrase]
    raises, lowers = bool(_RAISES.search(phrase)), bool(_LOWERS.search(phrase))
    if not (raises or lowers) or re.search(r"\b(not?|non)\b", phrase):
        return None
    return (raises - lowers) * (-1 if _REVERSED.search(phrase) else 1)


def grades(words: set[str], key: str) -> dict[str, float]:
    """What letters mean in a column of confidences. C is the third of A to E, or "confirmed"."""
    if key == "dorothealevel":  # OmniPath lists all of an edge's levels; these are decoupler's
        levels = [word for word in words if re.fullmatch("[a-e](;[a-e])*", word)]
        return {word: 1 / ("abcde".index(min(word.split(";"))) + 1) for word in levels}
    if words & (_DOROTHEA_GRADES.keys() - {"c"}):
        return _DOROTHEA_GRADES
    if words & {"c", "s", "w"}:
        return {letter: STRENGTH_WORDS[word] for letter, word in _REGULONDB_GRADES.items()}
    return {}
