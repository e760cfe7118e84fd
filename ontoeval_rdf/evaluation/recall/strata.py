"""The stratum of any correspondence, also of a correct one that no system found."""

from collections.abc import Iterator, Sequence, Set

from pyoxigraph import NamedNode

from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.state import REST, State
from ontoeval_rdf.federation.service_guard import check_services
from ontoeval_rdf.model import Correspondence
from ontoeval_rdf.store.graphs import discard, new_data_graph
from ontoeval_rdf.store.protocol import Solutions
from ontoeval_rdf.store.sparql_text import prepared
from ontoeval_rdf.vocab import OE, RDF


def strata_of(
    evaluation: Evaluation, state: State, correspondences: Sequence[Correspondence], pool: Set[Correspondence]
) -> list[str]:
    """Run the strata's queries over the pool as if it held these too."""
    outside = set(correspondences) - pool
    scratch = [new_data_graph(evaluation.store, _descriptions(outside))] if outside else []
    graphs = [*scratch, *state.pool_graphs(), *evaluation.thesaurus_graphs(state), evaluation.graph("state")]
    first: dict[str, str] = {}
    try:
        for stratum in reversed(state.strata):
            first |= dict.fromkeys(_selected(evaluation, stratum.query, graphs), stratum.name)
    finally:
        discard(evaluation.store, scratch)
    return [first.get(each.iri, REST) for each in correspondences]


def _selected(evaluation: Evaluation, query: str, graphs: Sequence[str]) -> list[str]:
    text = prepared(query)
    check_services(text, remedy="Strata read local data only.")
    answer = evaluation.store.query(text, graphs)
    assert isinstance(answer, Solutions), "`stratify` accepts only SELECT queries"
    column = answer.variables.index("correspondence")
    return [node.value for row in answer.rows if isinstance(node := row[column], NamedNode)]


def _descriptions(correspondences: Set[Correspondence]) -> Iterator[str]:
    for each in correspondences:
        yield f"<{each.iri}> <{RDF}type> <{OE}Correspondence> .\n"
        for name, value in each._asdict().items():
            yield f"<{each.iri}> <{OE}{name}> <{value}> .\n"
