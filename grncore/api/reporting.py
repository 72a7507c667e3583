"""The one report: what the data say of the regulators, the network and the prior."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from grncore import evaluate
from grncore.analysis.activities.result import Activities
from grncore.api.design import propose_design
from grncore.api.groups import activities as find_activities
from grncore.api.inferring import run_pipeline
from grncore.api.inputs import OnProgress, common_parameters
from grncore.api.targets import new_targets
from grncore.api.variants import NORMAL, Made, Plan, default_top, finish_variants, fit_variants
from grncore.evaluate import Audit, HoldOut
from grncore.model import Dataset, InputError, Network, Pipeline, Study
from grncore.model.limits import FEW_SAMPLES
from grncore.model.pipeline import OUTSIDE
from grncore.runtime import Run

if TYPE_CHECKING:
    from grncore.plots.report import NetworkFindings

LISTED_TARGETS = 20


@dataclass(frozen=True, repr=False)
class Report:
    """A report as one page that works offline. A notebook shows it, and `save` writes it.

    Attributes
    ----------
    html : str
        The page.
    summary : str
        Its opening lines, which give the answers.

    Examples
    --------
    >>> grncore.report(grncore.load_example("tiny"))
    <Report: ...>
    """

    html: str
    summary: str

    def __repr__(self) -> str:
        return f"<Report: {self.summary}>"

    def _repr_html_(self) -> str:
        from grncore.plots.pages import NetworkPage

        return NetworkPage(self.html)._repr_html_()


@common_parameters
def report(
    study: Study,
    network: Network | None = None,
    activities: Activities | None = None,
    *,
    regulators: str | Sequence[str] = (),
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
) -> Report:
    """Write up a study for a colleague: the answers, their tables and figures, and the methods.

    With a network, the prior is also checked and the best new targets are listed. Given neither a
    network nor activities, it makes both with the defaults, as far as the data allow: activities
    need a prior, and a network needs 30 samples.

    Parameters
    ----------
    study : Study
        From `load`.
    network : Network, optional
        From `infer` or `refine`. A ranking that was not cut is cut as the app would.
    activities : Activities, optional
        From `grncore.activities`.
    regulators : str or list of str, optional
        List only these regulators' new targets.
    {running}

    Returns
    -------
    Report

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> grncore.save(grncore.report(study, grncore.infer(study).top(150)), "report.html")
    """
    run = Run(threads, executor, progress)
    running: dict[str, Any] = {"threads": threads, "executor": executor, "progress": progress}
    found: Activities | str | None = activities
    if network is None and activities is None:
        if study.prior is not None and (study.dataset or study.contrasts):
            found = activities_or_why(partial(_as_proposed, study, running))
        if found is None or suits_a_network(study):
            network = run_pipeline(Pipeline(), study, **running)
    if network is None:
        return write_report(study, found, None)
    if network.provenance == network.provenance.inference and network.provenance.method != OUTSIDE:
        network = network.top(default_top(study))
    study = replace(study, prior=network.prior or study.prior)
    plan = Plan.behind(study, network)
    made = finish_variants(plan, fit_variants(plan, run), run)._replace(network=network)
    return write_report(study, found, network_findings(plan, made, run, regulators))


def _as_proposed(study: Study, running: dict[str, Any]) -> Activities:
    proposal = propose_design(study)
    if proposal.questions:
        raise InputError(" ".join(question.text for question in proposal.questions))
    keywords = {} if proposal.design is None else proposal.design.keywords
    return find_activities(study, **keywords, **running)


def activities_or_why(find: Callable[[], Activities]) -> Activities | str:
    """The rest of a report stands without them."""
    try:
        return find()
    except InputError as error:
        return f"The regulators' activities were not tested. {error}"


def suits_a_network(study: Study) -> bool:
    """Whether a report makes a network unasked."""
    has_enough = study.dataset is not None and len(study.dataset.samples) >= FEW_SAMPLES
    return has_enough or study.outside is not None


def network_findings(
    plan: Plan,
    made: Made,
    run: Run,
    regulators: str | Sequence[str] = (),
    *,
    held: HoldOut | str | None = None,
    audit: Audit | None = None,
    checks_prior: bool = True,
    caveats: Sequence[str] = (),
    edits: Sequence[str] = (),
) -> "NetworkFindings":
    """With `checks_prior`, the hold-out and the audit are run if they are not given."""
    from grncore.plots.report import NetworkFindings, Scored

    study, data, prior = replace(plan.study, prior=plan.prior), plan.data, plan.prior
    if checks_prior and prior is not None and len(prior.usable(data)):
        pipeline = plan.pipeline_of(plan.variant_with_prior, made.top)
        try:
            held = held or evaluate.hold_out(data, prior, pipeline, run=run)
        except InputError as error:
            held = f"Whether the prior helped cannot be told. {error}"
        if audit is None and isinstance(data, Dataset):
            audit = evaluate.audit(data, prior, seed=pipeline.seed, run=run)
    targets = scored = None
    if not made.network.no_signal:
        targets = new_targets(
            study, made.network, regulators, top=LISTED_TARGETS, progress=run.report
        )
    if (evaluation := made.evaluation) is not None:
        scored = Scored(
            plan.labelled(evaluation.scores),
            plan.labelled(evaluation.curves),
            plan.label(NORMAL),
            plan.label(plan.variant_with_prior),
            evaluation.wrong,
            not evaluation.held_out,
            evaluation.basis,
        )
    remarks = [*filter(None, [made.cut_note]), *edits]
    return NetworkFindings(made.network, targets, held, audit, scored, caveats, remarks)


def write_report(
    study: Study, activities: Activities | str | None, findings: "NetworkFindings | None"
) -> Report:
    """In place of activities, there may be the reason why there are none."""
    from grncore.plots.report import report_page, summary_lines

    summary = summary_lines(study, activities, findings)
    return Report(report_page(study, activities, findings).decode(), "\n".join(summary))
