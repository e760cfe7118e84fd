"""Judgements in the store. They are only ever added."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from pyoxigraph import NamedNode, Quad

from ontoeval_rdf.evaluation.batches import Batch, append, withdrawn
from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.state import State
from ontoeval_rdf.evaluation.verdicts import Verdicts
from ontoeval_rdf.formats.judgement_rdf import judgement_triples
from ontoeval_rdf.model import Correspondence, Judgement, Role, Verdict
from ontoeval_rdf.store.graphs import JUDGEMENTS_GRAPH
from ontoeval_rdf.store.protocol import Store
from ontoeval_rdf.store.queries import query_text
from ontoeval_rdf.store.records import instance
from ontoeval_rdf.vocab import OE

VERDICT_IRI = {verdict: OE + verdict.capitalize() for verdict in Verdict}
_VERDICT = {iri: verdict for verdict, iri in VERDICT_IRI.items()}
_ROLE = {OE + role.capitalize(): role for role in Role}


def read_journal(store: Store, *, with_withdrawn: bool = False) -> list[Judgement]:
    """The judgements of all evaluations, as they were given; superseded ones too."""

    def rows(name: str) -> list[list[str]]:
        return store.select(query_text(f"internal/judgements/{name}"), [JUDGEMENTS_GRAPH])

    # The judgements first: whatever is added meanwhile, the later answers then cover them all.
    given = rows("judgements")
    labels = {iri: text for iri, text in rows("judge-names")}
    comments = {iri: text for iri, text in rows("comments")}
    better = {iri: relation for iri, relation in rows("better-relations")}
    gone = set() if with_withdrawn else withdrawn(store)
    return [
        Judgement(
            correspondence=Correspondence(source, relation, target),
            verdict=_VERDICT[verdict],
            judge=labels[judge],
            better_relation=better.get(iri),
            comment=comments.get(iri, ""),
            role=_ROLE[role],
            time=datetime.fromisoformat(time),
            batch=batch,
            iri=iri,
        )
        for iri, source, relation, target, verdict, role, judge, time, batch in given
        if iri not in gone and batch not in gone
    ]


def read_verdicts(evaluation: Evaluation, state: State | None = None) -> Verdicts:
    return Verdicts(read_journal(evaluation.store), (state or evaluation.state()).rewrites)


def stamped(judgement: Judgement, batch: Batch, earlier: Iterable[Judgement] = ()) -> Judgement:
    """The judgement with its batch, and an IRI and a time if it lacks them.

    A new time is after that of every `earlier` judgement, so that it supersedes them even if a clock was wrong.
    """
    after = [each.time + timedelta(milliseconds=1) for each in earlier if each.time]
    time = judgement.time or max([datetime.now(UTC), *after])
    return replace(
        judgement,
        batch=batch.iri,
        iri=judgement.iri or instance("judgement", uuid4().hex).value,
        time=time if time.tzinfo else time.replace(tzinfo=UTC),
    )


def write_journal(store: Store, batch: Batch, judgements: Iterable[Judgement]) -> None:
    """Store `stamped` judgements with their batch: all or none, and on disk when this returns."""
    graph = NamedNode(JUDGEMENTS_GRAPH)
    triples = dict.fromkeys(triple for each in judgements for triple in judgement_triples(each))
    append(
        store, [*batch.quads(), *(Quad(each.subject, each.predicate, each.object, graph) for each in triples)]
    )
