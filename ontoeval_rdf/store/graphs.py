"""The graphs of a store.

A few have fixed names, and change only in transactions. Bulk data goes to *data graphs*, which never change: a new
one is filled, then a transaction points to it, and only then is the old one dropped. A crash at any moment
leaves the old state or the new, and at most a graph that nothing points to.

A data graph that is read whole has a *summary*: a second graph that repeats its content as packed JSON.
"""

import json
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote
from uuid import uuid4

from ontoeval_rdf.errors import StoreError
from ontoeval_rdf.store.packing import packed_lines, unpacked
from ontoeval_rdf.store.protocol import Store
from ontoeval_rdf.store.records import Records, instance

CATALOGUE_GRAPH = instance("graph", "catalogue").value
JUDGEMENTS_GRAPH = instance("graph", "judgements").value
INDEXING_GRAPH = instance("graph", "indexing").value

_DATA = instance("graph", "data", "").value
_SUMMARY = ":summary"
_STATE = instance("graph", "state", "").value


def evaluation_graph(evaluation: str, part: str) -> str:
    """The graph with a fixed name that holds one part of an evaluation: "state", "verdicts", "recall"..."""
    return instance("graph", part, evaluation).value


def evaluation_names(store: Store) -> list[str]:
    return sorted(unquote(graph.removeprefix(_STATE)) for graph in store.graphs() if graph.startswith(_STATE))


def is_data_graph(graph: str) -> bool:
    return graph.startswith(_DATA)


def new_data_graph(store: Store, lines: Iterable[str]) -> str:
    """Fill a data graph from N-Triples lines, and return its name."""
    graph = _DATA + uuid4().hex
    try:
        store.load(graph, lines)
    except BaseException:
        discard(store, [graph])
        raise
    return graph


def write_summary(store: Store, graph: str, summary: object) -> None:
    """Give a new data graph its summary, before anything points to it."""
    store.load(graph + _SUMMARY, packed_lines(zlib.compress(json.dumps(summary).encode(), 1)))


def read_summary(store: Store, graph: str) -> Any:
    return json.loads(zlib.decompress(unpacked(store, graph + _SUMMARY)))


def discard(store: Store, graphs: Iterable[str]) -> None:
    """Drop data graphs that are no longer pointed to. A failure only wastes space until the next `sweep`."""
    with suppress(StoreError):
        for graph in graphs:
            store.drop(graph)
            store.drop(graph + _SUMMARY)


def graphs_in_use(store: Store) -> list[str]:
    """The graphs with fixed names, and the data graphs that they point to."""
    graphs = sorted(store.graphs())
    pointing = [graph for graph in graphs if graph == CATALOGUE_GRAPH or graph.startswith(_STATE)]
    used = {value for graph in pointing for value in Records(store, graph).mentions()}
    return [graph for graph in graphs if not is_data_graph(graph) or graph.removesuffix(_SUMMARY) in used]


def sweep(store: Store) -> None:
    """Drop what interrupted commands left behind. Only for a process that has the store to itself."""
    discard(store, set(store.graphs()).difference(graphs_in_use(store)))
