"""The named queries of `queries/`, and how values reach them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from pyoxigraph import Literal, NamedNode

from ontoeval_rdf.resources import bundled
from ontoeval_rdf.store.protocol import Store

#: Virtuoso takes 500 terms in one VALUES block and fails on 5,000.
VALUES_PER_QUERY = 400

_SLOT = re.compile(r"VALUES \?(\w+) \{ UNDEF \}")


@cache
def query_text(name: str) -> str:
    """The text of `queries/<name>.rq`."""
    return (bundled("queries") / f"{name}.rq").read_text(encoding="utf-8")


def parameters_of(query: str) -> list[str]:
    return list(dict.fromkeys(_SLOT.findall(query)))


def bind(query: str, **parameters: Iterable[NamedNode | Literal]) -> str:
    """Fill in parameters, each written `VALUES ?name { UNDEF }` so that the file is valid SPARQL as it is.

    >>> bind("SELECT * { VALUES ?judge { UNDEF } }", judge=[Literal('A "B"')])
    'SELECT * { VALUES ?judge { "A \\\\"B\\\\"" } }'
    """
    terms = {name: " ".join(map(str, values)) for name, values in parameters.items()}
    if unknown := terms.keys() - parameters_of(query):
        raise KeyError(f"the query has no parameter {sorted(unknown)}")
    return _SLOT.sub(lambda match: f"VALUES ?{match[1]} {{ {terms.get(match[1], 'UNDEF')} }}", query)


def select_for(
    store: Store, name: str, graphs: Sequence[str], parameter: str, iris: Iterable[str]
) -> list[list[str]]:
    """The rows of a named query for any number of IRIs, asked in batches that every server accepts."""
    nodes = [NamedNode(iri) for iri in iris]
    rows: list[list[str]] = []
    for start in range(0, len(nodes), VALUES_PER_QUERY):
        batch = {parameter: nodes[start : start + VALUES_PER_QUERY]}
        rows += store.select(bind(query_text(name), **batch), graphs)
    return rows
