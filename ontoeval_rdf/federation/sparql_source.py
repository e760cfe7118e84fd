"""A thesaurus behind a SPARQL endpoint."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from pyoxigraph import Literal, NamedNode, Triple

from ontoeval_rdf.federation.endpoint import Endpoint
from ontoeval_rdf.formats.iris import repaired_iri
from ontoeval_rdf.formats.thesaurus_terms import Use, is_part_of, use_of
from ontoeval_rdf.sparql.replies import PartialAnswerError, Row, Value, to_term
from ontoeval_rdf.vocab import DCTERMS

log = logging.getLogger(__name__)

#: Where a node has several texts, the first of these is the one that it stands for.
_CARRIERS = (Use.XL_FORM, Use.VALUE, Use.NAME, Use.COMMENT)


class Queries(Protocol):
    """Gives the text of a query in `queries/internal/federation/`, with its parameters filled in."""

    def __call__(self, name: str, /, **parameters: Iterable[NamedNode | Literal]) -> str: ...


class SparqlSource:
    batch_size = 100

    def __init__(self, endpoint: Endpoint, queries: Queries) -> None:
        self.url = endpoint.url
        self._endpoint = endpoint
        self._queries = queries

    def concepts(self, scheme: str | None) -> list[str]:
        """The concepts of a scheme, or all that the endpoint has."""
        query = (
            self._queries("scheme-concepts", scheme=[NamedNode(scheme)])
            if scheme
            else self._queries("concepts")
        )
        spelled = (row["concept"]["value"] for row in self._endpoint.select(query))
        return [iri for iri in map(repaired_iri, spelled) if iri]

    def mappings(self, relations: Iterable[str], beginnings: Sequence[str]) -> list[tuple[str, str, str]]:
        """The links with one of the relations, to targets that begin in one of the given ways."""
        query = self._queries(
            "mappings", relation=map(NamedNode, sorted(relations)), beginning=map(Literal, beginnings or [""])
        )
        rows = self._endpoint.select(query)
        return [(row["source"]["value"], row["relation"]["value"], row["target"]["value"]) for row in rows]

    def describe(self, iris: Sequence[str]) -> list[Triple]:
        try:
            rows = self._endpoint.select(self._queries("describe", concept=map(NamedNode, iris)))
        except PartialAnswerError:
            if len(iris) == 1:
                raise
            half = len(iris) // 2
            return self.describe(iris[:half]) + self.describe(iris[half:])
        triples = []
        for parts in _statements(rows):
            try:
                triples.append(Triple(*map(_term, parts)))  # type: ignore[arg-type]
            except (ValueError, TypeError) as error:
                log.warning(
                    f"warning: a statement about {parts[0]['value']!r} is malformed ({error}), and left out."
                )
        return triples


def _term(value: Value) -> object:
    if value["type"] == "uri":
        return NamedNode(repaired_iri(value["value"]) or value["value"])
    return to_term(value | {"xml:lang": value.get("xml:lang", "").replace("_", "-")})


def _statements(rows: list[Row]) -> Iterator[tuple[Value, Value, Value]]:
    """The rows of `describe.rq` as statements, with each text in the place of the node that holds it."""
    texts: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in rows:
        if "carrier" in row:
            texts[_pointer(row, "holder")].append(row)
    for row in rows:
        if "neighbour" in row:
            if use_of(row["property"]["value"]):
                yield row["neighbour"], row["property"], row["concept"]
        elif "restricted" in row:
            if is_part_of(f"<{row['restricted']['value']}>"):
                yield row["concept"], {"type": "uri", "value": DCTERMS + "isPartOf"}, row["value"]
        elif "carrier" not in row and (row["value"]["type"] != "uri" or _pointer(row, "value") not in texts):
            yield row["concept"], row["property"], row["value"]
    for offered in texts.values():
        best = min(map(_rank, offered))
        yield from ((row["concept"], row["property"], row["value"]) for row in offered if _rank(row) == best)


def _pointer(row: Row, node: str) -> tuple[str, str, str]:
    return row["concept"]["value"], row["property"]["value"], row[node]["value"]


def _rank(row: Row) -> int:
    use = use_of(row["carrier"]["value"])
    return _CARRIERS.index(use[0]) if use else len(_CARRIERS)
