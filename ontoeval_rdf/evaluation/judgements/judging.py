"""Taking verdicts in, from a file, a reference or a program; and withdrawing them."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ontoeval_rdf.errors import InputError, UsageError
from ontoeval_rdf.evaluation.alignments.direction import known_sides, redirected
from ontoeval_rdf.evaluation.alignments.rewrites import rewritten
from ontoeval_rdf.evaluation.alignments.sides import Sides
from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.judgements.batches import Batch, find_batch, withdraw
from ontoeval_rdf.evaluation.judgements.recording import Judged, handed_on, record
from ontoeval_rdf.evaluation.judgements.verdicts import restated, undirected
from ontoeval_rdf.evaluation.queries.dataset import refresh_verdicts
from ontoeval_rdf.model import Judgement, Role
from ontoeval_rdf.store.catalogue import check_name

log = logging.getLogger(__name__)


def load_judgements(
    evaluation: Evaluation,
    file: str | Path,
    *,
    judge: str | None = None,
    adjudicate: bool = False,
    rewrites: Iterable[str] = (),
) -> Judged:
    """Load the verdicts in a filled sheet, SSSOM or RDF: all or none. Loading a file twice adds nothing.

    `judge` is for the rows that name none. With `adjudicate` the verdicts overrule those of other judges.
    """
    from ontoeval_rdf.formats.judgements import read_judgements

    try:
        read = read_judgements(file)
    except InputError as error:
        raise InputError(f"{error.problem} Nothing was loaded.", error.file, error.place) from error
    if judge is None and any(each.judge is None for each in read.judgements):
        raise InputError("it does not say who gave the verdicts. Add --judge NAME. Nothing was loaded.", file)
    if others := sorted(
        {each.judge for each in read.judgements if judge and each.judge and each.judge != judge}
    ):
        log.info(
            f"{file} names its own judges ({', '.join(others[:5])}). --judge applies only to rows that name none."
        )
    given = [
        replace(each, judge=each.judge or judge, role=Role.ADJUDICATOR if adjudicate else each.role)
        for each in read.judgements
    ]
    judged = add_judgements(evaluation, given, description=Path(file).name, rewrites=rewrites)
    return replace(judged, notes=(*read.notes, *judged.notes))


def add_judgements(
    evaluation: Evaluation, judgements: Iterable[Judgement], *, description: str, rewrites: Iterable[str] = ()
) -> Judged:
    """Store judgements as one batch, in the evaluation's direction and spelling. Each must name its judge."""
    given = list(judgements)
    for name in {each.judge for each in given}:
        check_name(name or "", "a judge")
    old = evaluation.state()
    state, by_iri = redirected(evaluation, old, rewrites)
    pool = set(by_iri.values())
    sides = Sides.of(pool) if pool else known_sides(evaluation, state, ())
    moves = sides.conformed({each.correspondence for each in given}, state.rewrites, description)
    conformed = [
        restated(
            each,
            new := moves[each.correspondence],
            turned=new != rewritten(each.correspondence, state.rewrites),
        )
        for each in given
    ]
    _refuse_contradictions(conformed, description)
    if state != old:
        evaluation.commit(old, state)
    judged = record(evaluation, conformed, description)
    outside = {each for each in moves.values() if each not in pool and each.reversed() not in pool}
    if pool and outside and len(outside) == len(set(moves.values())):
        log.warning(
            f"warning: {description}: none of its correspondences is in the pool. {sides.diagnosis(outside)}"
        )
    note = f"{len(outside):,} are not in the pool: they are kept, and count once an alignment proposes them"
    return replace(judged, notes=(note,) if outside else ())


def judge_by_reference(
    evaluation: Evaluation, file: str | Path, *, whole_pool: bool = False, rewrites: Iterable[str] = ()
) -> Judged:
    """Let a complete reference judge the sample, or the whole pool: what it lacks is incorrect, and `?` is unsure.

    Its verdicts count only where no person has given one.
    """
    from ontoeval_rdf.evaluation.judgements.queue import sample_rows
    from ontoeval_rdf.evaluation.judgements.reference import check_same_ground, read_reference

    old = evaluation.state_with_pool()
    if old.sample is None and not whole_pool:
        raise UsageError(
            "there is no sample to judge. Run `sample --budget N` first, or pass --all for the whole pool."
        )
    state, by_iri = redirected(evaluation, old, rewrites)
    pool = set(by_iri.values())
    reference = read_reference(file, Sides.of(pool), state.rewrites)
    check_same_ground(reference, pool, file)
    if state != old:
        evaluation.commit(old, state)
    wanted = sorted(pool) if whole_pool else [row.correspondence for row in sample_rows(evaluation, state)]
    name = Path(file).name
    judgements = [
        Judgement(each, reference.verdict(each), judge=name, role=Role.REFERENCE) for each in wanted
    ]
    return record(evaluation, judgements, f"reference {name}")


def _refuse_contradictions(judgements: Iterable[Judgement], origin: str) -> None:
    """Two spellings or directions of one claim can hide a contradiction from a file's reader."""
    said: dict[object, Judgement] = {}
    for each in judgements:
        first = said.setdefault((undirected(each.correspondence), each.judge, each.role, each.time), each)
        if first.verdict is not each.verdict:
            source, _, target = each.correspondence
            raise InputError(
                f"{each.judge} calls the link between {source} and {target} both {first.verdict} and {each.verdict}. "
                "Keep one of the two. Nothing was loaded.",
                origin,
            )


def retract(evaluation: Evaluation, batch: str) -> Batch:
    """Withdraw a batch of judgements, recall answers or a rule's acceptances. It stays in the store, marked.

    A verdict that a later batch repeated goes on standing as part of that one.
    """
    found = find_batch(evaluation, batch)
    if not found.withdrawn:
        withdraw(evaluation.store, found.iri, also=handed_on(evaluation.store, found))
    refresh_verdicts(evaluation, evaluation.state())
    return replace(found, withdrawn=True)
