"""The Store protocol on Oxigraph, inside this process."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

import pyoxigraph as ox

from ontoeval_rdf.errors import InputError, StoreError
from ontoeval_rdf.store.protocol import Answer, Pattern, Solutions, removal_update
from ontoeval_rdf.store.sparql_text import has_own_dataset

#: Below this size a transaction is quicker than the bulk loader, which writes whole new files.
SMALL_GRAPH_BYTES = 400_000


class EmbeddedStore:
    """An Oxigraph database in `folder`, which only one process may hold; in memory if `folder` is None."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        with self._failures():
            self._database: ox.Store | None = ox.Store(folder)

    @property
    def database(self) -> ox.Store:
        if self._database is None:
            raise StoreError("the store is closed.")
        return self._database

    def select(self, query: str, graphs: Sequence[str]) -> list[list[str]]:
        with self._failures():
            solutions = self._run(query, graphs)
            assert isinstance(solutions, ox.QuerySolutions)
            # Serialising in Rust is several times as fast as visiting each term from Python.
            table = solutions.serialize(format=ox.QueryResultsFormat.CSV) or b""
        return _csv_rows(table)

    def query(self, query: str, graphs: Sequence[str]) -> Answer:
        try:
            with self._failures():
                answer = self.database.query(query) if has_own_dataset(query) else self._run(query, graphs)
                if isinstance(answer, ox.QuerySolutions):
                    names = tuple(variable.value for variable in answer.variables)
                    return Solutions(names, [tuple(solution) for solution in answer])
                return bool(answer) if isinstance(answer, ox.QueryBoolean) else list(answer)
        except SyntaxError as error:
            raise InputError(f"this is not a valid SPARQL query: {error}") from error
        except RuntimeError as error:
            raise InputError(f"the query cannot be answered: {error}") from error

    def change(self, add: Iterable[ox.Quad] = (), remove: Iterable[Pattern] = ()) -> None:
        operations = removal_update(remove)
        with self._failures():
            if operations:
                inserted = "\n".join(f"GRAPH {quad.graph_name} {{ {quad.triple} }}" for quad in add)
                self.database.update(";\n".join([*operations, f"INSERT DATA {{ {inserted} }}"]))
            else:
                self.database.extend(add)
            self.database.flush()

    def load(self, graph: str, lines: Iterable[str]) -> None:
        remaining = iter(lines)
        # One call to the loader, since each call gives blank nodes new names; and from a file, so that whatever
        # goes wrong in making the lines does so before anything is stored.
        with self._failures(), TemporaryFile(dir=self.folder and self.folder.parent) as file:
            while text := "".join(islice(remaining, 10_000)):
                file.write(text.encode())
            load = self.database.load if file.tell() < SMALL_GRAPH_BYTES else self.database.bulk_load
            file.seek(0)
            load(file, ox.RdfFormat.N_TRIPLES, to_graph=ox.NamedNode(graph))

    def triples(self, graph: str) -> Iterator[ox.Triple]:
        with self._failures():
            for quad in self.database.quads_for_pattern(None, None, None, ox.NamedNode(graph)):
                yield quad.triple

    def drop(self, graph: str) -> None:
        with self._failures():
            self.database.remove_graph(ox.NamedNode(graph))

    def graphs(self) -> list[str]:
        with self._failures():
            return [graph.value for graph in self.database.named_graphs()]

    def close(self) -> None:
        self._database = None

    def _run(
        self, query: str, graphs: Sequence[str]
    ) -> ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples:
        names: list[ox.NamedNode | ox.BlankNode] = [ox.NamedNode(graph) for graph in dict.fromkeys(graphs)]
        return self.database.query(query, default_graph=[*names], named_graphs=names)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if "lock" in str(error).lower() and "LOCK" in str(error):
                raise StoreError(
                    f"{self.folder} is in use by another process. Wait for it to finish, or share the store "
                    "with `ontoeval-rdf serve`."
                ) from error
            raise StoreError(f"{self.folder or 'the store'} cannot be read or written: {error}") from error


def _csv_rows(table: bytes) -> list[list[str]]:
    csv.field_size_limit(2**31 - 1)
    rows = csv.reader(io.StringIO(table.decode(), newline=""))
    next(rows)
    return [row or [""] for row in rows]
