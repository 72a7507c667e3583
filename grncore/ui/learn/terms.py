"""The terms that the lessons use, in plain words."""

TERMS = {
    "Edge": "an arrow from a regulator to a gene that it controls, which is its target.",
    "Correlation": "how closely two genes rise and fall together across samples.",
    "Relative": "a gene that is a few true edges away from the target, such as a sibling, which "
    "shares its regulator.",
    "Prior": "the edges that you knew, or believed, before looking at the data.",
    "Advanced": "a step after inference that adds the prior's edges, and removes edges that the "
    "prior explains as indirect.",
    "BBSR": "a method that picks the few regulators whose levels best predict each gene.",
    "MEN": "a method that does the same by shrinking the weak regulators' effects to zero.",
    "Bootstrap": "one random redraw of the samples. An edge that most bootstraps choose does not "
    "rest on a few samples.",
    "AUPR": "a score for a ranked list of edges: 1 if all true edges come first, and near 0 for a "
    "list in random order.",
}
