"""Which of the judgements that come in say something new, and storing those."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import NamedNode, Quad

from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.judgements.batches import Batch, withdrawn
from ontoeval_rdf.evaluation.judgements.journal import (
    journal_quads,
    read_journal,
    read_verdicts,
    stamped,
    write_journal,
)
from ontoeval_rdf.evaluation.judgements.verdicts import Verdicts
from ontoeval_rdf.evaluation.queries.dataset import refresh_verdicts
from ontoeval_rdf.model import Judgement, Role
from ontoeval_rdf.store.graphs import JUDGEMENTS_GRAPH
from ontoeval_rdf.store.protocol import Store
from ontoeval_rdf.store.queries import query_text
from ontoeval_rdf.store.records import statements


@dataclass(frozen=True)
class Judged:
    """`added` are new, and `changed` of those replace a judge's earlier verdict. `known` were there already.

    `batch` is the id that `retract` takes; None if nothing was added.
    """

    batch: str | None
    added: int
    changed: int
    known: int
    notes: tuple[str, ...] = ()


def record(evaluation: Evaluation, judgements: Sequence[Judgement], description: str) -> Judged:
    """Store those of the judgements that say something new."""
    state = evaluation.state()
    verdicts = read_verdicts(evaluation, state)
    batch = Batch(description)
    new: list[Judgement] = []
    repeats: list[Quad] = []
    changed = 0
    for each in _merged(judgements):
        own = _own_history(verdicts, each)
        if known := _known_as(each, own):
            repeats += _repeated_in(known, [batch.iri])
        else:
            changed += bool(own) and own[-1].verdict is not each.verdict and each.time is None
            new.append(stamped(replace(each, iri=None), batch, verdicts.history(each.correspondence)))
    if new:
        write_journal(evaluation.store, batch, new, repeats)
        refresh_verdicts(evaluation, state)
    return Judged(batch.id if new else None, len(new), changed, len(judgements) - len(new))


def handed_on(store: Store, batch: Batch) -> list[Quad]:
    """For a batch that is about to be withdrawn: its judgements that others repeated, as judgements of those."""
    gone = withdrawn(store)
    heirs: dict[str | None, list[str]] = defaultdict(list)
    for iri, other in sorted(store.select(query_text("internal/judgements/repeats"), [JUDGEMENTS_GRAPH])):
        if other not in gone:
            heirs[iri].append(other)
    quads = []
    for each in read_journal(store) if heirs else ():
        if each.batch == batch.iri and each.iri in heirs:
            first, *others = heirs[each.iri]
            copy = replace(stamped(replace(each, iri=None), batch), batch=first)
            quads += [*journal_quads([copy]), *_repeated_in(copy, others)]
    return quads


def _repeated_in(judgement: Judgement, batches: Iterable[str]) -> list[Quad]:
    return statements(
        JUDGEMENTS_GRAPH, NamedNode(judgement.iri or ""), {"oe:repeatedIn": [*map(NamedNode, batches)]}
    )


def _merged(judgements: Iterable[Judgement]) -> Iterable[Judgement]:
    """Rows of one judge on one claim and occasion become one, which keeps what each of them adds."""
    merged: dict[object, Judgement] = {}
    for each in judgements:
        key = (each.correspondence, each.judge, each.role, each.time)
        first = merged.setdefault(key, each)
        comment = "\n".join(filter(None, dict.fromkeys((first.comment, each.comment))))
        merged[key] = replace(
            first, comment=comment, better_relation=first.better_relation or each.better_relation
        )
    return merged.values()


def _own_history(verdicts: Verdicts, judgement: Judgement) -> list[Judgement]:
    """What this judgement would supersede: a person's own judgements, or those of any reference or adjudicator."""
    return [
        each
        for each in verdicts.history(judgement.correspondence)
        if each.role is judgement.role and (each.judge == judgement.judge or each.role is not Role.PERSON)
    ]


def _known_as(judgement: Judgement, own: Sequence[Judgement]) -> Judgement | None:
    """An undated judgement is known if it repeats the latest; a dated one, if it was said then or since."""
    since = (
        own[-1:]
        if judgement.time is None
        else [each for each in own if each.time and each.time >= judgement.time]
    )
    content = (judgement.verdict, judgement.better_relation, judgement.comment)
    return next(
        (each for each in since if (each.verdict, each.better_relation, each.comment) == content), None
    )
