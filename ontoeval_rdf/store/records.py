"""Small descriptions (of a thesaurus, an alignment, a batch) as Python values and as quads."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad, Triple

from ontoeval_rdf.store.protocol import Pattern, Store
from ontoeval_rdf.vocab import INSTANCES, PREFIXES, XSD

Value = NamedNode | str | int | float | datetime


@cache
def term(curie: str) -> NamedNode:
    """The IRI for a name such as `oe:source`."""
    prefix, local = curie.split(":")
    return NamedNode(PREFIXES[prefix] + local)


def instance(*parts: str) -> NamedNode:
    """The IRI of something that we name, such as `instance("alignment", "main", "POMAP++")`."""
    return NamedNode(INSTANCES + ":".join(quote(part, safe="") for part in parts))


def statements(
    graph: str, subject: NamedNode, values: Mapping[str, Value | list[Value] | None]
) -> list[Quad]:
    """The quads that give `subject` these values, by property name. None gives no quad, a list several."""
    return [
        Quad(subject, term(name), _node(value), NamedNode(graph))
        for name, given in values.items()
        for value in (given if isinstance(given, list) else [given])
        if value is not None
    ]


def _node(value: Value) -> NamedNode | Literal:
    if isinstance(value, datetime):
        return Literal(value.isoformat(), datatype=NamedNode(XSD + "dateTime"))
    if isinstance(value, float):
        return Literal(f"{value:.10f}", datatype=NamedNode(XSD + "decimal"))
    return value if isinstance(value, NamedNode) else Literal(value)


@dataclass(frozen=True)
class Record:
    """What a graph says of one subject: lexical forms and IRIs, by property IRI."""

    iri: str
    values: Mapping[str, Sequence[str]]

    def all(self, name: str) -> Sequence[str]:
        return self.values.get(term(name).value, ())

    def text(self, name: str) -> str:
        """The one value of a property, or "" if it has none."""
        return next(iter(self.all(name)), "")

    def integer(self, name: str) -> int:
        return int(self.text(name))

    def flag(self, name: str) -> bool:
        # Virtuoso gives booleans back as 1 and 0.
        return self.text(name) in ("true", "1")

    def time(self, name: str) -> datetime:
        return datetime.fromisoformat(self.text(name))


class Records:
    """A small graph, read whole."""

    def __init__(self, store: Store, graph: str) -> None:
        self._subjects: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value in store.triples(graph):
            if not isinstance(subject, Triple) and not isinstance(value, Triple):
                self._subjects[subject.value][predicate.value].append(value.value)

    def about(self, subject: NamedNode) -> Record:
        return Record(subject.value, self._subjects.get(subject.value, {}))

    def of_type(self, name: str) -> list[Record]:
        records = (Record(iri, values) for iri, values in sorted(self._subjects.items()))
        return [record for record in records if term(name).value in record.all("rdf:type")]

    def mentions(self) -> set[str]:
        """Every value in the graph."""
        return {value for values in self._subjects.values() for given in values.values() for value in given}


def difference(old: Iterable[Quad], new: Iterable[Quad]) -> tuple[list[Quad], list[Pattern]]:
    """What to add and remove to get from one description to another.

    Properties that did not change are not touched, so two commands that change different things do not collide.
    """
    before, after = _by_property(old), _by_property(new)
    changed = [key for key in before | after if before.get(key) != after.get(key)]
    return [quad for key in changed for quad in after.get(key, ())], changed


def _by_property(quads: Iterable[Quad]) -> dict[Pattern, set[Quad]]:
    grouped: dict[Pattern, set[Quad]] = defaultdict(set)
    for quad in quads:
        assert isinstance(quad.graph_name, NamedNode) and isinstance(quad.subject, NamedNode)
        grouped[Pattern(quad.graph_name.value, quad.subject, quad.predicate)].add(quad)
    return dict(grouped)
