"""Decides which genes may regulate."""

from collections.abc import Set

from grncore.knowledge.annotation import organism_regulators
from grncore.knowledge.organisms import AUTO, ORGANISMS
from grncore.model import Dataset, Prior, name_some
from grncore.model.arrays import positions
from grncore.model.dataset import changed
from grncore.model.limits import MAX_PAIRS
from grncore.model.messages import Decision, counted
from grncore.prepare.dataset import keep_most_variable
from grncore.prepare.loading import Loading
from grncore.read.log import Log
from grncore.read.source import Pasted

_FEW_REGULATORS, _MANY_GENES = 10, 1000
_EXPRESSED_GENES = 20_000  # about as many as a mammal expresses
_PANEL_GENES = 50  # so few genes were picked by hand, and any of them may be meant as a regulator


def choose_candidates(
    loading: Loading, dataset: Dataset, prior: Prior | None, listed: Set[str] | None, is_saved: bool
) -> Dataset:
    """The dataset with its candidates, and with only its most variable genes if that is asked.

    `listed` are the names of the regulator list, measured or not.
    """
    log, options, genes = loading.data_log, loading.options, set(dataset.genes)
    in_prior = _regulators_of(prior, dataset)
    known = in_prior | genes.intersection(prior.regulators if prior else ())
    from_prior, factors = options.regulators_from_prior, set[str]()
    is_default = dataset.default_regulators and listed is None
    renewed = not is_saved or options.organism != AUTO or from_prior is not None
    renewed |= is_default and bool(loading.inputs.prior)
    if listed is None and dataset.regulator_list is not None and not (is_default and renewed):
        listed = set(dataset.regulators)
    elif listed is None and renewed:
        factors = organism_regulators(dataset) if from_prior is None else set()
        is_default = len(factors) > 1 and len(genes) >= _PANEL_GENES
    if from_prior is None:
        from_prior = listed is None and _sets_candidates(loading, in_prior, is_saved)
    if listed is None and is_default:
        listed = factors | known
        if listed != set(dataset.regulators) or not is_saved:
            _note_from_organism(dataset, len(factors), len(listed - factors), log)
    elif from_prior:
        if not known:
            cause = "regulators_from_prior needs a prior with edges into measured genes."
            raise log.error(cause, option="regulators_from_prior")
        listed = known.union(listed or ())
        _note_from_prior(len(known), len(listed), len(genes), log)
    elif listed is None and not is_saved:
        too_small = bool(in_prior) and options.regulators_from_prior is None
        why = ", and the prior is too small to stand for one" if too_small else ""
        log.note(f"There is no regulator list{why}, so every gene is a candidate regulator.")
    unmeasured = tuple(sorted((in_prior if listed is None else in_prior & listed) - genes))
    measured = None if listed is None else tuple(sorted(genes & listed))
    if unmeasured and unmeasured != dataset.unmeasured_regulators:
        log.note(
            f"Kept {counted(len(unmeasured), 'regulator')} whose own RNA is not measured, to be "
            f"judged by the prior's targets: {name_some(unmeasured)}."
        )
    chosen = {
        "regulator_list": measured,
        "unmeasured_regulators": unmeasured,
        "default_regulators": is_default,
    }
    if any(getattr(dataset, field) != value for field, value in chosen.items()):
        with log.blaming():
            dataset = changed(dataset, **chosen)
    if count := options.most_variable or (is_default and _genes_within_limit(dataset, log)):
        dataset = keep_most_variable(dataset, count, measured or known, log, loading.run)
    return dataset


def _regulators_of(prior: Prior | None, dataset: Dataset) -> set[str]:
    """The prior's regulators that are measured, or that have a measured target."""
    if prior is None:
        return set()
    pairs = prior.pairs
    regulator, target = (positions(pairs[end], dataset.genes) for end in ("regulator", "target"))
    return set(pairs["regulator"][(regulator >= 0) | (target >= 0)].unique())


def _sets_candidates(loading: Loading, in_prior: Set[str], is_saved: bool) -> bool:
    """Typed edges, or one regulator's targets, say nothing of which other genes regulate.

    Saved data keep their candidates until a new prior is read for them.
    """
    sources = [file.source for file in loading.inputs.prior if file.weight != 0]
    ignored = Pasted | Prior if is_saved else Pasted
    return len(in_prior) > 1 and not all(isinstance(source, ignored) for source in sources)


def _genes_within_limit(dataset: Dataset, log: Log) -> int | None:
    """How many genes to keep beside the regulators, if a whole genome has too many pairs."""
    regulators, genes = len(dataset.regulators), len(dataset.genes)
    if regulators * genes <= MAX_PAIRS:
        return None
    count = max(2, min(_EXPRESSED_GENES, MAX_PAIRS // regulators - regulators))
    log.note(
        f"{regulators:,} regulators × {genes:,} genes is past the limit of {MAX_PAIRS:,} pairs, so "
        f"only the {count:,} most variable genes and the regulators were kept.",
        warning=True,
    )
    return count


def _note_from_organism(dataset: Dataset, factors: int, others: int, log: Log) -> None:
    log.note(
        f"The candidate regulators are the {factors:,} measured transcription factors of "
        f"{ORGANISMS[str(dataset.organism)].title}"
        + (f", and {others:,} more from the prior." if others else "."),
        decision=Decision("candidates", "regulators_from_prior", False),
    )


def _note_from_prior(known: int, candidates: int, genes: int, log: Log) -> None:
    few = candidates < _FEW_REGULATORS and genes >= _MANY_GENES
    verb = "are" if known == candidates else "include"
    text = f"The candidate regulators {verb} the prior's {known:,}."
    if few:
        text += " No other can be found: give a regulator list to widen the search."
    log.note(
        text,
        warning=few,
        decision=Decision("candidates", "regulators_from_prior", False),
    )
