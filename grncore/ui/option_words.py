"""The reading options as the Data page words them, so that messages can name its controls."""

import re
from typing import Any

# Each option's label and help.
OPTIONS = {
    "normalise": (
        "Normalisation",
        "Counts are scaled to the median library size and logged. TPM, FPKM and intensities are "
        "logged. Logarithms and ratios stay as they are.",
    ),
    "duplicates": ("A gene on several rows", "Counts are summed, and other values averaged."),
    "missing": ("Missing values", "With the mean, a gene missing in most samples is set aside."),
    "batches": ("Batches in networks", "Whether networks allow for the sample table's batches."),
    "most_variable": ("Most variable genes", "How many to keep. Regulators are always kept."),
    "rename_genes": ("Rename by aliases", "Show symbols for ids, and merge a gene's probes."),
    "regulators_from_prior": (
        "Regulators from the prior",
        "The prior's regulators join the regulator list, or become the list if there is none.",
    ),
    "keep_scales": ("Keep each file's scale", "Otherwise joined files are put on one scale."),
    "keep_constant": ("Keep constant genes", "They say nothing, so they are set aside otherwise."),
    "ignore_time": ("Ignore time", "Take every sample as a steady state."),
    "ignore_perturbations": ("Ignore perturbations", "Take no gene as knocked out or raised."),
    "exact_names": ("Match names exactly", "Otherwise LexA matches lexA, if nothing else does."),
    "sheet": ("Sheet", "The name of the workbook's sheet. Left empty, the largest is read."),
    "layer": ("Layer", "X, raw, or the name of one of the layers."),
    "delimiter": ("Delimiter", "What separates the cells of a row."),
    "decimal": ("Decimal mark", "Whether one and a half is 1.5 or 1,5."),
    "header": ("Header row", "The row with the column names, counted from 1, or 0 for none."),
    "orientation": ("Orientation", "Where a matrix has its genes or, for edges, its regulators."),
    "undirected": ("Read both ways", "For edges without a direction, such as STRING's."),
    "skip_columns": ("Leave out columns", "The file is read as if it did not have them."),
}
VALUES: dict[Any, str] = {
    None: "automatic",
    "auto": "automatic",
    True: "yes",
    False: "no",
    "counts": "library size, then log",
    "impute": "the gene's mean",
    "remove": "allow for them",
    "keep": "ignore them",
    "drop": "set the gene aside",
}
_ELSEWHERE = {
    "keep_samples": "“Keep them” (Data, Notices)",
    "keep_genes": "“Keep them” (Data, Notices)",
    "organism": "“Organism”",
}
_UNMISTAKABLE = "|".join(option for option in OPTIONS if "_" in option)
_MENTION = re.compile(rf"(?:(?:[Tt]he )?reading option |\b(?=(?:{_UNMISTAKABLE})[ )]))(\w+)")


def in_page_words(message: object) -> str:
    """The message with each reading option that it names called as its control is."""

    def control(mention: re.Match[str]) -> str:
        option = mention[1]
        label = OPTIONS[option][0] if option in OPTIONS else f"{option.capitalize()} column"
        return _ELSEWHERE.get(option, f"“{label}” (Data, Options)")

    return _MENTION.sub(control, str(message))
