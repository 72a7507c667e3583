"""What the columns of a sample table say about a sample, by their usual names."""

import re

from grncore.read.vocabulary import has_role, label_key

_ID = r"(s|id|name|number|num|no|nr|code|\d)?"
# Patterns for a column's `label_key`. The first kind that fits is the column's.
SAMPLE_KINDS = {
    "cell type": ".*(cell(type|state|class|ontology|label)|subtype|cluster|leiden|louvain|snnres"
    "|annot|predicted).*|(bulk)?labels?|(active)?ident",
    "bookkeeping": "ists|is1stlast|prevcol|delt|condname",  # the Inferelator's time series
    "cell state": ".*(phase|cellcycle|doublet|multiplet|outlier|passqc).*",
    "sex": "(donor|patient|subject)?(sex|gender)",
    "origin": ".*(tissue|organ|region|strain|genotype|species|organism(part)?|cellline|ecotype"
    "|cultivar)(name|type|id|variation)?|line(name|id)?",
    "treatment": ".*(condition|treatment|treated|group|perturbation(s|levels)?|drug|compound"
    "|stim(ulus|ulation|ulated)?|diet|medi(um|a)|temperature|infection|disease(state)?|diagnosis"
    "|status)",
    "dose": "(dose|dosage|concentration).*",
    "subject": "(subject|donor|patient|participant|individual|ind|volunteer|animal|mouse|rat|plant"
    f"|fish|culture|clone|flask|reactor|pair){_ID}",
    "library": f"(bio)?sample{_ID}|origident|file",
    "technical": "(lane|flowcell|plate|well|slide|chip|run|instrument|platform|operator|technician"
    "|index|barcode|pool|kit|protocol|site|cent(er|re)|file|path|fastq|bam|library|lib"
    r"|seq(uencing)?|scan|extraction)(s|id|name|number|no|date|run|type|layout|prep|\d)?|date"
    "|comments?|notes?|title|description",
}
TIME_UNIT = re.compile("(time(point)?)?units?|unitsoftime")
CONTROL_WORDS = re.compile(
    "controls?|ctrl?|ctl|cntrl|untreated|untrt|vehicle|veh|mock|dmso|pbs|saline|sham|placebo|wt"
    "|wildtype|healthy|unstim(ulated)?|uninfected|scrambled?|(si|sh|sg)(ctrl|control|nt|scr)"
)
# These name a control only as a whole label: a "naive T cell" is none.
CONTROL_LABELS = re.compile(
    "normal|baseline|basal|naive|before|pre|none|no|false|0|0(h|hr|d|min|[nuμm]m)|(day|t|d)0|nt"
)


def sample_kind(title: str) -> str | None:
    """A key of `SAMPLE_KINDS`, or batch, replicate, series, time or pseudotime."""
    key = label_key(title)
    if "pseudotime" in key:
        return "pseudotime"
    for role in ("batch", "replicate", "series", "time"):
        if has_role(key, role):
            return role
    return next((kind for kind, words in SAMPLE_KINDS.items() if re.fullmatch(words, key)), None)


ORIGIN, SUBJECT, TREATMENT = (
    re.compile(SAMPLE_KINDS[kind]) for kind in ("origin", "subject", "treatment")
)
