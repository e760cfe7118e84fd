"""Alignments in the store, and their union: the pool."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from hashlib import blake2b

from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.state import State, StoredAlignment, part_iri
from ontoeval_rdf.model import Correspondence
from ontoeval_rdf.store.graphs import new_data_graph
from ontoeval_rdf.store.queries import query_text, select_for
from ontoeval_rdf.vocab import OE, RDF, XSD

Confidences = Mapping[Correspondence, float]


def read_pool(evaluation: Evaluation, state: State) -> dict[str, Correspondence]:
    """Every correspondence that some alignment proposes, by its IRI."""
    graphs = [each.pool_graph for each in state.alignments]
    return {row[0]: Correspondence(*row[1:]) for graph in graphs for row in _described(evaluation, graph)}


def _described(evaluation: Evaluation, graph: str) -> list[list[str]]:
    return evaluation.store.select(query_text("internal/pool/correspondences"), [graph])


def pool_size(evaluation: Evaluation, state: State) -> int:
    graphs = [each.pool_graph for each in state.alignments]
    return int(evaluation.store.select(query_text("internal/pool/size"), graphs)[0][0]) if graphs else 0


def in_pool(
    evaluation: Evaluation, state: State, candidates: Iterable[Correspondence]
) -> set[Correspondence]:
    """Those of the candidates that are in the pool, at a cost that does not grow with the pool."""
    by_iri = {each.iri: each for each in candidates} if state.alignments else {}
    graphs = [each.pool_graph for each in state.alignments]
    rows = select_for(evaluation.store, "internal/pool/members", graphs, "correspondence", by_iri)
    return {by_iri[iri] for (iri,) in rows}


def read_alignments(
    evaluation: Evaluation, state: State, pool: Mapping[str, Correspondence] | None = None
) -> dict[str, dict[Correspondence, float]]:
    """Each alignment's correspondences and confidences, in order of name."""
    pool = read_pool(evaluation, state) if pool is None else pool
    query = query_text("internal/pool/confidences")
    return {
        each.name: {pool[iri]: float(value) for iri, value in evaluation.store.select(query, [each.graph])}
        for each in state.alignments
    }


def with_alignments(
    evaluation: Evaluation,
    state: State,
    pool: Mapping[str, Correspondence],
    added: Mapping[str, tuple[Confidences, str]],
    removed: Iterable[str] = (),
) -> State:
    """Write the graphs for new alignments (each with its origin), and return the state that would use them.

    A correspondence is described in exactly one graph, since a union of graphs repeats what two of them hold.
    """
    leaving = {*removed, *added}
    kept = [each for each in state.alignments if each.name not in leaving]
    described = set(pool)
    if len(kept) < len(state.alignments):
        described = set()
        kept = [_described_again(evaluation, each, pool, described) for each in kept]
    new = [_stored(evaluation, name, values, origin, described) for name, (values, origin) in added.items()]
    return replace(state, alignments=tuple(sorted([*kept, *new], key=lambda each: each.name)))


def _described_again(
    evaluation: Evaluation,
    alignment: StoredAlignment,
    pool: Mapping[str, Correspondence],
    described: set[str],
) -> StoredAlignment:
    rows = evaluation.store.select(query_text("internal/pool/confidences"), [alignment.graph])
    return replace(
        alignment, pool_graph=_pool_graph(evaluation, {iri: pool[iri] for iri, _ in rows}, described)
    )


def _stored(
    evaluation: Evaluation, name: str, confidences: Confidences, origin: str, described: set[str]
) -> StoredAlignment:
    by_iri = {each.iri: each for each in confidences}
    values = {iri: f"{confidences[each]:.10f}" for iri, each in by_iri.items()}
    alignment = part_iri(evaluation.name, "Alignment", name)
    links = (
        f'<{iri}> <{OE}foundBy> {alignment} .\n<{iri}> <{OE}confidence> "{value}"^^<{XSD}decimal> .\n'
        for iri, value in values.items()
    )
    return StoredAlignment(
        name=name,
        size=len(by_iri),
        graph=new_data_graph(evaluation.store, links),
        pool_graph=_pool_graph(evaluation, by_iri, described),
        digest=blake2b("".join(map("".join, sorted(values.items()))).encode(), digest_size=16).hexdigest(),
        origin=origin,
    )


def _pool_graph(evaluation: Evaluation, by_iri: Mapping[str, Correspondence], described: set[str]) -> str:
    """A graph for those that are not yet `described`, which it adds to."""
    fresh = {iri: each for iri, each in by_iri.items() if iri not in described}
    described.update(fresh)
    return new_data_graph(evaluation.store, _descriptions(fresh))


def _descriptions(by_iri: Mapping[str, Correspondence]) -> Iterator[str]:
    for iri, (source, relation, target) in by_iri.items():
        yield f"<{iri}> <{RDF}type> <{OE}Correspondence> .\n"
        yield f"<{iri}> <{OE}source> <{source}> .\n"
        yield f"<{iri}> <{OE}relation> <{relation}> .\n"
        yield f"<{iri}> <{OE}target> <{target}> .\n"
