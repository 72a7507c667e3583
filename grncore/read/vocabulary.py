"""The words that people use for columns and in cells."""

import re

_UNIT = "(s|sec|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|months?)"

# Patterns for a column's `label_key`. An earlier pattern of a role wins over a later one.
COLUMN_ROLES = {
    "gene": (
        "(gene|hgnc|mgi|feature|probe(set)?|transcript|locus|orf|tracking|(ensembl|entrez)(gene)?)"
        "(s|ids?|names?|symbols?|tag)?|ids?|idref|identifier|names?|symbols?",
    ),
    "regulator": (
        "(regulator(y)?|tf|transcriptionfactor)s?(gene)?(name|symbol|id)?",
        "source(gene)?(name|symbol)",
        "(source|from)(gene|node|id|molecule)?|(gene|node|protein|participant)(1|a)|factor|parent",
    ),
    "target": (
        "(target|regulated)s?(gene)?(name|symbol)",
        "(target|regulated|to)s?(gene|node|molecule)?s?(id)?|tg|(gene|node|protein|participant)(2|b)"
        "|child",
        "genes?(id|name|symbol)?",
    ),
    "score": (
        "score|(edge)?weight|importance|combined(score|confidences?)",
        "confidence(level|score)?|strength|likelihood|probability",
    ),
    "sign": ("sign|mor|mode(ofregulation)?|direction|betasignsum",),
    "sample": ("(sample|cond|cell|run|array|chip|library)s?(name|id)|samples?|cells?|barcode",),
    "time": (f"time(points?)?(in)?{_UNIT}?", "t|minutes?|hours?|days?|weeks?|months?|[hd]p[if]"),
    "series": ("(time)?(series|course)(id|name)?|trajectory|lineage",),
    "replicate": ("(bio(logical)?)?(replicate|rep|repeat)(s|id|number|no)?",),
    "experiment": ("experiment(id|name)?", "study|project|dataset"),
    "batch": ("(seq(uencing)?|lib(rary)?|rna|processing|extraction)?batch(es|id|name|number|no)?",),
    "knockout": ("(knock(ed)?out|ko|deleted|deletion)(genes?)?",),
    "knockdown": ("(knock(ed)?down|kd)(genes?)?",),
    "overexpression": ("(overexpress(ed|ion)|oe)(genes?)?",),
    "perturbed": ("perturbed(genes?)?|perturbation(genes?|target)", "perturbation|targetgene"),
}
CONDITION = re.compile("condition|treatment|group|strain|genotype|perturbation(s|levels)")
PSEUDOTIME = re.compile(r"(dpt|sling)?pseudotime\d*")
ANNOTATION = re.compile(
    "chr(om(osome)?)?|(gene|tx)?(start|end|stop)(position)?|strand|width|gc(content)?"
    "|(gene|effective|transcript)?length|description|family|total|g(weight|order)"
)
SYMBOL = re.compile(
    "(pr|approved|official)?(gene|hgnc|hugo|mgi)?symbols?|(external)?gene(short)?names?"
    "|featurename|gene"
)
SYNONYM = re.compile("(gene)?(synonym|alias)(e?s)?|(alias|prev(ious)?)symbols?|(old)?locus(tag)?")
DESCRIPTION = re.compile("(gene)?(description|title)|product")
_OF_GENES = re.compile(f"{ANNOTATION.pattern}|rank|index|copies")
# A sample may be called total or SD too, so these count only where the values bear them out.
ROW_STATISTIC = re.compile("(row|grand)?(total|sum|m(ax|in)(imum)?|sd|std|var|cv)s?")
NORMALISED = "norm(ali[sz]ed)?([ ._]?counts?)?|vst|rlog|log2?"
_OF_SAMPLES = re.compile(
    "time(points?|in[a-z]+|[a-z]?|min|hrs?|hours?|days?)|hours?|minutes?|days?|weeks?|series"
    f"|replicate|experiment|batch|group|class|label|condition|treatment|dose|subject|{PSEUDOTIME.pattern}"
)
LONG_SAMPLE = re.compile("variable|(depmap|model)id|cellline(name)?|tissue|condition")
# What is measured, in the order of preference, where a table has several numbers for a sample.
MEASURES = (
    "((raw|read|expected|est)[ ._]?)?counts?|(num)?reads|raw[ ._]?frags",
    "n?tpm",
    "cpm",
    "[fr]pkm",
    "lfq[ ._]?intensity",
    "(avg[ ._]?)?signal|intensity|abundance",
    "values?|(rna|gene)?expr(ession)?(level|value)?",
)
# Case and punctuation matter in these, so they are for a column's title as it is written.
_IDENTIFIER = re.compile(r".*([a-z]ID|[\W_](ID|[Ii]d))")
_SAMPLE_FACT = re.compile(
    r"RIN|[Aa]ge|[Ss]ex|BMI|PMI|(?i:lib(rary)?.?size|size.?factor|n_?(count|feature|gene|umi)s?(_\w+)?"
    r"|(percent|pct)[._]\w+|total_counts|seurat_clusters|louvain|leiden|(umap|tsne|pc)_\d)"
)
SUMMARY = re.compile(
    r"(?i)(.*[\W_])?(row)?(means?|median|average|avg|stdev|variance)(?![\W_]signal)([\W_].*)?"
)
NUMBERED_NAME = re.compile(r"(gene|node|protein)(\d+|[a-z])")
_ANY_LABEL = re.compile(
    "|".join(pattern for patterns in COLUMN_ROLES.values() for pattern in patterns)
    + f"|{CONDITION.pattern}|{PSEUDOTIME.pattern}|{ANNOTATION.pattern}"
    + "|alias|synonym|type|effect|interaction|ists|prevcol|delt"
)

# What a sample table's columns say about a sample.
_ID = r"(s|id|name|number|num|no|nr|code|\d)?"
# Patterns for a column's `label_key`. The first kind that fits is the column's.
SAMPLE_KINDS = {
    "bookkeeping": "ists|is1stlast|prevcol|delt|condname"  # the Inferelator's time series
    "|datastore.*|(create|release|submission|lastupdate)date|avgspotlen|version"  # SRA and GEO
    "|.*ontologytermid|well(id|name)?",
    "cell state": ".*(phase|cellcycle|doublet|multiplet|outlier|passqc).*",
    "cell type": ".*(cell(type|state|class|ontology|label)|subtype|cluster|leiden|louvain|snnres"
    "|annot|predicted).*|(bulk)?labels?|(active)?ident",
    "trait": ".*(sex|gender|ethnicity)|race|(vital|marital|menopausal)status|prior.+",
    "origin": ".*(tissue|organ|region|strain|genotype|species|organism(part)?|cellline|ecotype"
    "|cultivar)(name|type|id|variation)?|line(name|id)?",
    "treatment": ".*(condition|treatment|treated|group|perturbation(s|levels)?|drug|compound"
    "|stim(ulus|ulation|ulated)?|diet|medi(um|a)|temperature|infect(ion|ed)|disease(state)?|diagnosis"
    "|status)",
    "dose": "(dose|dosage|concentration).*",
    "subject": "(subject|donor|patient|participant|individual|ind|volunteer|animal|mouse|rat|plant"
    f"|fish|culture|clone|flask|reactor|pair){_ID}",
    "library": f"(bio)?sample{_ID}|origident|file",
    "technical": "(lane|flowcell|plate|slide|chip|run|instrument|platform|operator|technician"
    "|index|barcode|pool|kit|protocol|site|cent(er|re)|file|path|fastq|bam|library|lib"
    "|seq(uencing)?|scan|extraction|assay|chemistry)"
    r"(s|id|name|number|no|date|run|type|layout|prep|\d)?|date"
    "|comments?|notes?|title|description",
}
TIME_UNIT = re.compile("(time(point)?)?units?|unitsoftime")
CONTROL_WORDS = re.compile(
    "controls?|ctrl?|ctl|cntrl|untrt|vehicle|veh|mock|dmso|pbs|saline|sham|placebo|wt|wildtype"
    "|(un|non)(treated|stim(ulated)?|infected|induced|exposed|targeting|tumou?r)|healthy|normal"
    "|adjacent|baseline|chow|normoxia|parental|scrambled?|(si|sh|sg)(ctrl|control|nt|nc|scr|gfp|luc)"
)
# These name a control only as a whole label: a "naive T cell" is none.
CONTROL_LABELS = re.compile(
    "naive|before|pre|young|absent|none|no|false|0|0(h|hr|d|min|[nuμm]m)|(day|t|d)0|nt|nc"
    "|(empty)?vector"
)

MISSING = frozenset(
    ["", "na", "n/a", "#n/a", "nan", "-nan", "-nan(ind)", "null", "none", "-", "--", ".", "?"]
)
SIGN_WORDS = {
    **dict.fromkeys(["+", "up", "positive", "pos", "promotes"], 1),
    **dict.fromkeys(["activation", "activator", "activates", "activate", "activating"], 1),
    **dict.fromkeys(["induction", "induces", "stimulation", "stimulates", "upregulates"], 1),
    **dict.fromkeys(["-", "−", "–", "-|", "--|", "⊣", "down", "negative", "neg"], -1),
    **dict.fromkeys(["repression", "repressor", "represses", "repress", "repressing"], -1),
    **dict.fromkeys(["inhibition", "inhibitor", "inhibits", "inhibit", "downregulates"], -1),
    **dict.fromkeys(["+-", "-+", "+/-", "?", "dual", "unknown", "regulates", "pd", "pp"], 0),
    **dict.fromkeys(["->", "-->", "→"], 0),  # people type an arrow for an edge of either sign
}
STRENGTH_WORDS = {
    **dict.fromkeys(["no", "false", "absent", "non-edge"], 0.0),
    **dict.fromkeys(["weak", "low"], 0.5),
    **dict.fromkeys(["medium", "moderate"], 0.75),
    **dict.fromkeys(["yes", "true", "present", "strong", "high", "confirmed"], 1.0),
}

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_NUMBER_LIKE = re.compile(r"[-−(<]?\s*\d[\d.,\s]*([eE][-+]?\d+)?[-)%]?")


def is_word(cell: str) -> bool:
    """A badly written number is no word."""
    return not _NUMBER_LIKE.fullmatch(cell)


def label_key(label: str) -> str:
    """A column's name without case, punctuation, a unit in brackets or a leading "2)"."""
    key = label.casefold()
    return key if key.isalnum() else re.sub(r"^\d+\)|[(\[].*|[\W_]", "", key)


def is_label(text: str) -> bool:
    """Whether this is one of the usual names of a column."""
    key = label_key(text)
    return len(key) > 1 and _ANY_LABEL.fullmatch(key) is not None


def names_genes(key: str) -> bool:
    """Whether a column with this key holds genes' ids or symbols."""
    return key == "accession" or has_role(key, "gene") or SYMBOL.fullmatch(key) is not None


def is_annotation(title: str) -> bool:
    """Whether a column of this name most often describes the genes."""
    key = label_key(title)
    named = _OF_GENES.fullmatch(key) or SUMMARY.fullmatch(title) or _IDENTIFIER.fullmatch(title)
    return bool(named) or has_role(key, "gene")


def is_sample_fact(title: str) -> bool:
    """Whether a column of this name describes the samples, in a table with a row for each."""
    return bool(_OF_SAMPLES.fullmatch(label_key(title)) or _SAMPLE_FACT.fullmatch(title))


def sample_kind(title: str) -> str | None:
    """A key of `SAMPLE_KINDS`, or batch, replicate, series, time or pseudotime."""
    key = label_key(title)
    if "pseudotime" in key:
        return "pseudotime"
    for role in ("batch", "replicate", "series", "time"):
        if has_role(key, role):
            return role
    return next((kind for kind, words in SAMPLE_KINDS.items() if re.fullmatch(words, key)), None)


def has_role(key: str, role: str) -> bool:
    return any(re.fullmatch(pattern, key) for pattern in COLUMN_ROLES[role])


# The columns of a table of results. These patterns are for a run of a title's words, in lower case.
_P = "p(val|value)s?"
STATISTICS = {
    "change": re.compile(
        "(log(2|10|e)?|ln|l2)(fc|fold(changes?)?|ratio)|lfc|(fc|foldchange|ratio)log2?|avgdiff"
    ),
    "ratio": re.compile("foldchanges?"),
    "log_p": re.compile(f"(neg|minus)?log(10)?({_P}|p)"),
    "adjusted_p": re.compile(
        f"(neg|minus)?(log(10)?)?(({_P}|p)(adj(ust(ed)?)?|fdr)|(adj(usted)?|fdr|corrected)({_P}|p)"
        "|fdr|qval(ue)?s?)"
    ),
    "p": re.compile(f"(wald|lrt)?{_P}|rawp|pr(chisq|t|z|f)"),
    "other": re.compile(
        "basemean[ab]?|lfcse|aveexpr|logcpm|seb|(mean|var)obs|techvar|sigmasq|svalue"
        "|(unshrunk|abs(olute)?)(log2?)?(fc|foldchange)|(log2?fc|log2foldchange)(se|abs|unshrunk)"
    ),
}
# A sample could be called "t" or "stat" too, so these count only beside one of those above.
SHORT_STATISTICS = {
    "signed": re.compile("t(value|stat(istic)?)?|z(score|value|std)?"),
    "statistic": re.compile("(test|wald|lrt)?stat(istic|s)?|scores?"),
    "change": re.compile("estimate|beta|coef(ficients?)?|effect(size)?|diff(erence)?|log2|fold"),
    "ratio": re.compile("fc|ratio"),
    "p": re.compile("p"),
    "other": re.compile(
        "[abfq]|lr|se|stderr(or)?|df|ci([lr]|hi|lo)|res(ults)?|auc|bonferroni|value[12]"
        "|pct(nz)?([12]|group|reference|in|out)|amean|sigma|s2(post|prior)|stdevunscaled|lods"
        "|df(prior|residual|total)|basevar|disp(gene[a-z]+|fit|ersion|iter|map)|deviance|maxcooks"
    ),
}
SUMMARY_WORD = re.compile("(ls)?mean|median|avg|average|sd|total")
# Words of a statistic's title that do not name its contrast.
QUALIFIER = re.compile("avg|mean|shrunk(en)?|mle|map|raw|moderated|expr|wald|test|log")
# A column that says which contrast a row is of, and one that says how its test came out.
CONTRAST = re.compile(
    "(cluster|group|contrast|comparison|celltype|tissue|treatment|condition)s?(id|name|label|[12])?"
    "|coef(ficient)?|term|label|sample[12]|time(point)?|day|dose|genotype|strain|region"
)
OUTCOME = re.compile("(is)?(sig(nif(ican(t|ce))?)?|deg?|diffexpressed).*|status|threshold|colou?r")
DIRECTIONS = {
    **dict.fromkeys(["up", "increased", "induced"], 1),
    **dict.fromkeys(["down", "dn", "decreased", "repressed"], -1),
    **dict.fromkeys(["ns", "no", "not", "notsig", "notsignificant", "unchanged", "nochange"], 0),
    **dict.fromkeys(["stable", "normal", "nodiff", "nonsig", "notde"], 0),
}


def title_words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", title.replace("₂", "2"))


# The columns of a table of edges. Patterns for a column's `label_key`, in order of preference.
_KIND_OF_NAME = (
    "(ncbi|uniprot|entrez|ensembl|hgnc|official|systematic|alt)?(gene)?"
    "(name|symbol|id|locus(tag)?|orf|value)?s?"
)
REGULATOR_TITLES = (
    *COLUMN_ROLES["regulator"],
    f"(regulator|tf|source|from){_KIND_OF_NAME}|{_KIND_OF_NAME}(regulator|tf)",
    "(mi|s)rna|rbp",
)
TARGET_TITLES = (
    *COLUMN_ROLES["target"],
    f"(target|regulated|tg){_KIND_OF_NAME}|to(alt)?name|{_KIND_OF_NAME}target",
    "symbols?|geneshortname",
)
SEVERAL_TARGETS = re.compile("(target|regulated)?(gene)?(s|list|set)|members|regulon")
_PLAIN_SCORES = "score", "(edge)?weights?", "confidence(level|score)?"
_EFFECTS = "beta|coef.*|estimate|effect(size)?"  # a fold change's sign depends on the experiment
_CORRELATIONS = "r|rho|[ps]cc|cor(r|relation)?|p(artial)?cor(relation)?|(pearson|spearman).*"
SIGNED_SCORE = f"{_EFFECTS}|{_CORRELATIONS}"
IS_EDGE = "(is)?(edge|real|true|truth|present|known|gold(standard)?)|exists|label|interaction"
OTHER_SCORE = ".+(score|weight|importance|confidence|strength)s?"
SCORE_TITLES = (
    *_PLAIN_SCORES[:2],
    "importance|combined(score|confidences?)",
    _PLAIN_SCORES[2],
    "(edge)?(strength|likelihood|prob(ability)?|posterior)",
    "mi|mutualinformation",
    OTHER_SCORE,
    _EFFECTS,
    _CORRELATIONS,
    IS_EDGE,
    "value",
)
MAY_DENY = re.compile("|".join([*_PLAIN_SCORES, IS_EDGE]))
SMALL_IS_STRONG = "(?!.*log)(.*(pval|qval|fdr|padj|adjp).*|p|q|evalue)", "(edge)?rank(ing)?"
SIGN_TITLE = "sign|mor|moa|betasignsum"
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
