"""Ready-made truth: a gold set, partial or complete, and a reference that stands in for the judge."""

import logging
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pyoxigraph import NamedNode

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.evaluation.batches import Batch, append, withdrawn
from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.pool import read_pool
from ontoeval_rdf.evaluation.recall.answers import Answer, AnswersAdded, Key, add_answers
from ontoeval_rdf.evaluation.recall.links import link_quads, read_links
from ontoeval_rdf.evaluation.recall.plans import chosen, read_plans
from ontoeval_rdf.evaluation.recall.thesauri import SIDES, Thesauri
from ontoeval_rdf.evaluation.rewrites import rewritten
from ontoeval_rdf.evaluation.sides import Sides
from ontoeval_rdf.formats.alignments import read_alignment
from ontoeval_rdf.model import Correspondence, Role
from ontoeval_rdf.store.records import Records, Value, instance, statements, term
from ontoeval_rdf.vocab import EXACT_MATCH, INVERSE_RELATION

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GoldSet:
    """Correct correspondences. If it is `complete`, no other is correct. `undecided` pairs count neither way."""

    names: tuple[str, ...]
    correct: frozenset[Correspondence]
    undecided: frozenset[tuple[str, str]]
    complete: bool


@dataclass(frozen=True)
class GoldAdded:
    """`batch` is the id that `retract` takes, or None where the set added nothing."""

    batch: str | None
    size: int


def load_gold_set(evaluation: Evaluation, path: str | Path, *, complete: bool = False) -> GoldAdded:
    """Load correct correspondences from an alignment in any format.

    Partial sets add up. A `complete` one takes the place of all sets before it, until it is retracted.
    """
    with evaluation.lock:
        thesauri, graph = Thesauri(evaluation), evaluation.graph("recall")
        sides = _sides(thesauri)
        gold = _read(thesauri, sides, path, complete)
        old = read_gold(thesauri, Records(evaluation.store, graph), sides)
        if old and _adds_nothing(gold, old):
            return GoldAdded(None, len(gold.correct))
        batch = Batch(f"gold set {Path(path).name}")
        node = instance("gold-set", batch.id)
        values: dict[str, Value] = {
            "rdf:type": term("oe:GoldSet"),
            "rdfs:label": Path(path).name,
            "oe:complete": complete,
            "prov:generatedAtTime": batch.started,
            "prov:wasGeneratedBy": NamedNode(batch.iri),
        }
        links = link_quads(graph, node, "oe:lists", gold.correct)
        links += link_quads(graph, node, "oe:leavesUndecided", _as_links(gold.undecided))
        append(evaluation.store, [*batch.quads(), *statements(graph, node, values), *links])
    return GoldAdded(batch.id, len(gold.correct))


def answer_from_reference(
    evaluation: Evaluation, path: str | Path, *, topic: str | None = None
) -> AnswersAdded:
    """Let a complete reference answer the sample and the topics. A concept that it lacks has no match."""
    thesauri = Thesauri(evaluation)
    plans = chosen(read_plans(thesauri, Records(evaluation.store, evaluation.graph("recall"))), topic)
    gold = _read(thesauri, _sides(thesauri), path, complete=True)
    matches: dict[Key, set[tuple[str, str]]] = defaultdict(set)
    undecided: dict[Key, set[str]] = defaultdict(set)
    for source, relation, target in gold.correct:
        matches["source", source].add((relation, target))
        matches["target", target].add((INVERSE_RELATION.get(relation, relation), source))
    for source, target in gold.undecided:
        undecided["source", source].add(target)
        undecided["target", target].add(source)
    name = Path(path).name
    answers = [
        Answer(*key, name, frozenset(matches[key]), frozenset(undecided[key]), role=Role.REFERENCE)
        for key in dict.fromkeys(key for plan in plans for _, key in plan.order)
    ]
    return add_answers(thesauri, answers, Batch(f"recall answers from the reference {name}"))


def read_gold(thesauri: Thesauri, records: Records, sides: Sides | None = None) -> GoldSet | None:
    """The gold sets in force as one, in the evaluation's present direction and spelling."""
    stored = records.of_type("oe:GoldSet")
    gone = withdrawn(thesauri.evaluation.store) if stored else set()
    live = [record for record in stored if record.text("prov:wasGeneratedBy") not in gone]
    live.sort(key=lambda record: datetime.fromisoformat(record.text("prov:generatedAtTime")))
    live = live[max((index for index, record in enumerate(live) if record.flag("oe:complete")), default=0) :]
    if not live:
        return None
    correct, undecided = (
        {
            rewritten(link, thesauri.state.rewrites)
            for each in live
            for link in read_links(records, each, name)
        }
        for name in ("oe:lists", "oe:leavesUndecided")
    )
    backwards = (sides or _sides(thesauri)).backwards({(s, t) for s, _, t in correct | undecided})
    turned = {link: link.reversed() or link for link in correct | undecided if link[::2] in backwards}
    return GoldSet(
        tuple(record.text("rdfs:label") for record in live),
        frozenset(turned.get(link, link) for link in correct),
        frozenset(turned.get(link, link)[::2] for link in undecided),
        live[0].flag("oe:complete"),
    )


def _adds_nothing(new: GoldSet, old: GoldSet) -> bool:
    if new.complete:
        return old.complete and (new.correct, new.undecided) == (old.correct, old.undecided)
    return new.correct <= old.correct and new.undecided <= old.undecided


def _as_links(pairs: Collection[tuple[str, str]]) -> list[Correspondence]:
    return [Correspondence(source, EXACT_MATCH, target) for source, target in pairs]


def _sides(thesauri: Thesauri) -> Sides:
    if all(map(thesauri.loaded, SIDES)):
        return Sides(*map(thesauri.concepts, SIDES))
    evaluation = thesauri.evaluation
    return Sides.of(read_pool(evaluation, evaluation.state_with_pool()).values())


def _read(thesauri: Thesauri, sides: Sides, path: str | Path, complete: bool) -> GoldSet:
    alignment = read_alignment(path)
    for note in alignment.notes:
        log.info(f"{path}: {note}.")
    undecided = _as_links(alignment.undecided)
    moves = sides.conformed([*alignment.confidences, *undecided], thesauri.state.rewrites, str(path))
    correct = frozenset(moves[each] for each in alignment.confidences)
    if not correct:
        raise InputError(
            "holds no correspondence, so it cannot tell what is correct. Nothing was loaded.", path
        )
    for side, unknown, _ in sides.mismatches(correct):
        # Without the thesauri, concepts that no system matched are unknown too, and rightly in the file.
        if all(map(thesauri.loaded, SIDES)) or sides.foreign(unknown):
            rewrite = sides.rewrite_for(unknown)
            remedy = (
                f"Pass --rewrite {rewrite} to `use`." if rewrite else "Check that it is for these thesauri."
            )
            problem = f"most of its {side} concepts, such as {min(unknown)}, are unknown here. {remedy}"
            raise InputError(f"{problem} Nothing was loaded.", path)
    return GoldSet((Path(path).name,), correct, frozenset(moves[each][::2] for each in undecided), complete)
