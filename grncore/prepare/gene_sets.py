"""The gene sets that an enrichment tests, matched to its background."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from grncore.knowledge.annotation import catalogue_rows
from grncore.knowledge.gene_sets import GO_SIZES, GeneSets, annotated_sets, go_sets
from grncore.knowledge.genes import catalogue
from grncore.knowledge.organisms import ORGANISMS, choose_organism
from grncore.model import Dataset, InputError, Notice, Study
from grncore.model.pipeline import OUTSIDE
from grncore.prepare.inputs import Inputs
from grncore.prepare.loading import Loading
from grncore.read.gaf import is_gaf, read_gaf
from grncore.read.gene_sets import gene_set_text, read_gene_sets
from grncore.read.kinds import identify
from grncore.read.log import Log
from grncore.read.matching import Matcher
from grncore.read.source import File, Source, as_file, is_on_disk

_GO_ORIGINS = {
    "mouse": " Mouse genes have the terms of their human orthologues.",
    "rat": " Rat genes have the terms of their human orthologues.",
    "bsubtilis": " They are coarse for B. subtilis: E. coli's for genes of the same name, and "
    "keywords of the descriptions.",
}


def is_gene_list(source: Source) -> bool:
    """Whether a background is given as names alone, and not as the data that they are from."""
    if isinstance(source, list | tuple | set):
        return not any(map(_is_data, source))
    file = as_file(source)
    return file.is_stored and identify(file).kind == "gene list"


def _is_data(source: Source) -> bool:
    return not isinstance(source, str) or is_on_disk(source)


def study_matcher(study: Study, inputs: Inputs) -> Matcher:
    """Matches names to the background: the measured genes, or else the network's."""
    data = study.dataset or study.contrasts or study.outside
    loading = Loading(Inputs(aliases=inputs.aliases, options=inputs.options))
    return loading.matcher(data.genes if data else (), study.dataset)


def choose_sets(
    study: Study, inputs: Inputs, source: Source, aspect: str = "process"
) -> tuple[GeneSets, list[Notice]]:
    """The sets in `source`, or else GO's. `inputs` has the organism option and any aliases."""
    matcher, notices = study_matcher(study, inputs), list[Notice]()
    genes, network = list(matcher.known), study.outside
    if network and not (study.dataset or study.contrasts) and network.provenance.method == OUTSIDE:
        text = (
            f"The background is the network's {len(genes):,} genes. Give the expression data to "
            "test against all that were measured."
        )
        notices.append(Notice(text, warning=True))
    if source is not None:
        file = as_file(source)
        log = Log(file.name, notices)
        if file.is_stored and is_gaf(text := gene_set_text(file, log)):
            return _annotated_sets(read_gaf(text), matcher, aspect, log), notices
        return _own_sets(file, matcher, log), notices
    choice, log = inputs.options.organism, Log("GO", notices)
    return _ontology_sets(genes, study.dataset, choice, aspect, log), notices


def _ontology_sets(
    genes: Sequence[str], dataset: Dataset | None, choice: str, aspect: str, log: Log
) -> GeneSets:
    """The GO terms of the dataset's organism, or of the one that `choice` comes to for `genes`."""
    if dataset is None:
        name = organism.name if (organism := choose_organism(choice, genes)) else None
    else:
        name = dataset.organism
    if name is None:
        raise InputError(
            "GO terms need an organism, and none was recognised from the gene names. Name one of "
            f"{', '.join(ORGANISMS)}, or give gene sets: your organism's GAF file, or a GMT."
        )
    rows = catalogue(name).identify(genes) if dataset is None else catalogue_rows(dataset)
    sets, title = go_sets(name, genes, rows, aspect), ORGANISMS[name].title
    if sets.terms.empty:
        raise InputError(
            f"No GO term of {title} has {GO_SIZES[0]} of these {len(genes):,} genes, of which "
            f"{(rows >= 0).sum():,} are known by name. Give gene sets: its GAF file, or a GMT."
        )
    log.note(
        f"Testing the {len(sets.terms):,} {aspect} terms of {title} that have {GO_SIZES[0]} to "
        f"{GO_SIZES[1]} of the genes.{_GO_ORIGINS.get(name, '')}"
    )
    return sets


def _annotated_sets(gaf: pd.DataFrame, matcher: Matcher, aspect: str, log: Log) -> GeneSets:
    """GO's terms, by a GAF file. A gene is found by its id, else its symbol, else a synonym."""
    entries = gaf.drop_duplicates("id").set_index("id", drop=False)
    found = pd.Series(dtype=object)
    for names in (entries["id"], entries["symbol"], entries["synonyms"].str.split("|").explode()):
        names = names[(names != "") & ~names.index.isin(found.index)]
        genes = names.map(matcher.match(names.unique(), merge_case=True)).dropna()
        genes = genes[~genes.isin(found)]
        found = pd.concat([found, genes[~genes.index.duplicated()].astype(object)])
    if found.empty:
        raise matcher.mismatch([*entries["symbol"]], log, "None of its genes is in the data.")
    annotations = gaf.assign(gene=gaf["id"].map(found)).dropna(subset="gene")
    sets = annotated_sets(list(matcher.known), annotations, aspect)
    log.note(
        f"Testing the {len(sets.terms):,} {aspect} terms that have {GO_SIZES[0]} to {GO_SIZES[1]} "
        f"of the genes. {len(found):,} of its {len(entries):,} genes are in the background."
    )
    return sets


def _own_sets(file: File, matcher: Matcher, log: Log) -> GeneSets:
    """The user's sets, over the genes that `matcher` knows."""
    fields, descriptions = read_gene_sets(file, log), {}
    if not isinstance(file.source, Mapping) and _have_descriptions(fields, matcher):
        descriptions = {name: row[0] for name, row in fields.items() if _says_something(row[0])}
        fields = {name: row[1:] for name, row in fields.items()}
    names = sorted({gene for genes in fields.values() for gene in genes if gene})
    matched = matcher.match(names, merge_case=True)
    if not matched:
        raise matcher.mismatch(names, log, "None of its genes is in the data.")
    matcher.note({name: matched.get(name, name) for name in names}, log)
    members = {name: {matched[g] for g in genes if g in matched} for name, genes in fields.items()}
    sets = GeneSets.of(list(matcher.known), members, descriptions)
    log.note(
        f"Testing {len(sets.terms):,} of its {len(fields):,} sets. {len(matched):,} of its "
        f"{len(names):,} genes are in the background."
    )
    return sets


def _have_descriptions(fields: Mapping[str, list[str]], matcher: Matcher) -> bool:
    """Some tools leave the description out. Then the first field is a gene as often as the rest."""
    matched = matcher.match((cell for row in fields.values() for cell in row), merge_case=True)
    first = np.mean([row[0] in matched and row[0] != name for name, row in fields.items()])
    rest = [cell in matched for row in fields.values() for cell in row[1:] if cell]
    return bool(first <= np.mean(rest or [False]) / 2)


def _says_something(description: str) -> bool:
    return description.lower() not in ("", "na") and not description.startswith("http")
