"""The words that files of edges use for their columns, their signs and their confidences."""

import re

from grncore.read.vocabulary import COLUMN_ROLES, SIGN_WORDS, STRENGTH_WORDS

# Patterns for a column's `label_key`, in order of preference.
_NAME = (
    "(ncbi|uniprot|entrez|ensembl|hgnc|official|systematic|alt)?(gene)?"
    "(name|symbol|id|locus(tag)?|orf|value)?s?"
)
REGULATOR = (
    *COLUMN_ROLES["regulator"],
    f"(regulator|tf|source|from){_NAME}|{_NAME}(regulator|tf)",
    "(mi|s)rna|rbp",
)
TARGET = (
    *COLUMN_ROLES["target"],
    f"(target|regulated|tg){_NAME}|to(alt)?name|{_NAME}target",
    "symbols?|geneshortname",
)
SEVERAL_TARGETS = re.compile("(target|regulated)?(gene)?(s|list|set)|members|regulon")
_PLAIN_SCORES = "score", "(edge)?weights?", "confidence(level|score)?"
_EFFECTS = "beta|coef.*|estimate|effect(size)?"  # a fold change's sign depends on the experiment
_CORRELATIONS = "r|rho|[ps]cc|cor(r|relation)?|p(artial)?cor(relation)?|(pearson|spearman).*"
SIGNED_SCORE = f"{_EFFECTS}|{_CORRELATIONS}"
IS_EDGE = "(is)?(edge|real|true|truth|present|known|gold(standard)?)|exists|label|interaction"
SCORE = (
    *_PLAIN_SCORES[:2],
    "importance|combined(score|confidences?)",
    _PLAIN_SCORES[2],
    "(edge)?(strength|likelihood|prob(ability)?|posterior)",
    "mi|mutualinformation",
    ".+(score|weight|importance|confidence|strength)s?",
    _EFFECTS,
    _CORRELATIONS,
    IS_EDGE,
    "value",
)
MAY_DENY = re.compile("|".join([*_PLAIN_SCORES, IS_EDGE]))
SMALL_IS_STRONG = "(?!.*log)(.*(pval|qval|fdr|padj|adjp).*|p|q|evalue)", "(edge)?rank(ing)?"
SIGN = "sign|mor|moa|betasignsum"
MAY_BE_SIGN = (
    "mode(ofregulation)?|(regulat(ory|ion))?(effect|function|type)|regulation|direction|action"
    "|(interaction|relation(ship)?|edge)(type)?"
)
SIGN_FLAGS = "(is)?(stimulat|activat)(ion|es|or|ing)", "(is)?(inhibit|repress)(ion|e?s|or|ing)"
CONSENSUS_FLAGS = "consensusstimulation", "consensusinhibition"
REGULATION = re.compile("activat|repress|inhibit|stimulat|induc[et][si]|promotes", re.IGNORECASE)
NO_GENES = re.compile(
    "seqnames?|chr(om(osome)?)?|start|end|strand|annotation|description|peak.*|motif.*|evidence"
    "|pmids?|references?|species|organism|tissue|cell(type|line)?"
)
UNDIRECTED_WORDS = frozenset(["undirected", "pp", "interacts with", "interacts-with"])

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
