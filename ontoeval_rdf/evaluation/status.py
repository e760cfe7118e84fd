"""What an evaluation holds, and what to do next."""

from dataclasses import dataclass

from ontoeval_rdf.evaluation.alignments.pool import in_pool
from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.judgements.batches import Batch, batches
from ontoeval_rdf.evaluation.judgements.journal import read_verdicts
from ontoeval_rdf.evaluation.precision.assessment import Assessment, assess
from ontoeval_rdf.evaluation.precision.cautions import cautions
from ontoeval_rdf.evaluation.queries.dataset import current_state
from ontoeval_rdf.evaluation.recall.progress import PlanProgress, recall_progress
from ontoeval_rdf.evaluation.state import State, StoredSample
from ontoeval_rdf.evaluation.strata.membership import stratum_sizes
from ontoeval_rdf.evaluation.strata.rules import read_acceptances
from ontoeval_rdf.evaluation.trials.experiments import experiment_names
from ontoeval_rdf.stats.planning import margin_of, more_needed
from ontoeval_rdf.store.catalogue import thesauri
from ontoeval_rdf.store.graphs import evaluation_names


@dataclass(frozen=True)
class Progress:
    """`margin` is the widest system's half-width now. `more_needed` estimates the judgements to `target_margin`."""

    version: int
    seed: int
    size: int
    judged: int
    stale: bool
    margin: float | None
    target_margin: float | None
    more_needed: int | None


@dataclass(frozen=True)
class Status:
    """The dictionaries give sizes by name. `judged` counts the pool's correspondences that have a verdict."""

    evaluation: str
    other_evaluations: tuple[str, ...]
    thesauri: dict[str, int]
    source: str | None
    target: str | None
    rewrites: tuple[str, ...]
    alignments: dict[str, int]
    scores: dict[str, int]
    pool: int
    strata: dict[str, int]
    accepted_by_rule: int
    judged: int
    batches: tuple[Batch, ...]
    sample: Progress | None
    recall: tuple[PlanProgress, ...]
    experiments: tuple[str, ...]
    warnings: tuple[str, ...]
    #: The command to run next, without the program's name.
    next: str


def status_of(evaluation: Evaluation) -> Status:
    """Describe the evaluation."""
    state = current_state(evaluation)
    stored = thesauri(evaluation.store)
    assessment = assess(evaluation) if state.sample and state.alignments else None
    progress = _progress(assessment, state.sample) if assessment and state.sample else None
    verdicts = assessment.verdicts if assessment else read_verdicts(evaluation, state)
    forms = [form for each in verdicts for form in (each, each.reversed()) if form]
    strata = stratum_sizes(evaluation, state)
    pool, judged = sum(strata.values()), len(in_pool(evaluation, state, forms))
    recall = tuple(recall_progress(evaluation))
    command = _next_command(state, progress, pool - judged, len(stored))
    if command == "report" and any(each.open for each in recall):
        command = "recall worksheet recall.xlsx"
    return Status(
        evaluation=evaluation.name,
        other_evaluations=tuple(
            name for name in evaluation_names(evaluation.store) if name != evaluation.name
        ),
        thesauri={name: each.concepts for name, each in stored.items()},
        source=state.source if state.source in stored else None,
        target=state.target if state.target in stored else None,
        rewrites=tuple(f"{old}={new}" for old, new in state.rewrites),
        alignments={each.name: each.size for each in state.alignments},
        scores={each.name: each.size for each in state.scores},
        pool=pool,
        strata=strata,
        accepted_by_rule=len(read_acceptances(evaluation, state)),
        judged=judged,
        batches=tuple(batches(evaluation)),
        sample=progress,
        recall=recall,
        experiments=tuple(experiment_names(evaluation)),
        warnings=cautions(assessment) if assessment else (),
        next=command,
    )


def _progress(assessment: Assessment, sample: StoredSample) -> Progress:
    fit = assessment.fit
    return Progress(
        version=sample.version,
        seed=sample.seed,
        size=sample.size,
        judged=assessment.members_judged,
        stale=assessment.stale,
        margin=margin_of(fit) if fit.usage.decided.any() else None,
        target_margin=sample.margin,
        more_needed=more_needed(fit, sample.margin) if sample.margin and sample.design != "paper" else None,
    )


def _next_command(state: State, progress: Progress | None, unjudged: int, thesaurus_count: int) -> str:
    if not state.alignments:
        return "load alignment FILE..."
    if progress is None and thesaurus_count > 1 and not (state.source and state.target):
        return "use SOURCE TARGET"
    if progress is None:
        return f"sample --budget {min(300, unjudged)}" if unjudged else "report"
    if progress.stale:
        return "sample"
    if progress.judged < progress.size:
        return "export sheet sample.xlsx"
    return f"sample --budget {progress.size + progress.more_needed}" if progress.more_needed else "report"
