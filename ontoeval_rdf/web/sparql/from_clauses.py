"""The graphs that a query asks for with FROM and FROM NAMED."""

import re

import pyoxigraph as ox

from ontoeval_rdf.sparql.paging import split_prologue
from ontoeval_rdf.store.sparql_text import from_keywords

_GAP = r"(?:\s|#[^\r\n]*+)*+"
_CLAUSE = re.compile(rf"{_GAP}(named\b(?!:))?{_GAP}(<[^>]*>|[^\s:]*:(?:\\.|[^\s<{{#])*)", re.IGNORECASE)


def requested_dataset(query: str) -> tuple[list[str], list[str]] | None:
    """The default and the named graphs, or None if the query names none.

    >>> requested_dataset("PREFIX g: <urn:g:> ASK FROM g:a FROM NAMED<urn:g:b>{}")
    (['urn:g:a'], ['urn:g:b'])
    """
    clauses = [clause for position in from_keywords(query) if (clause := _CLAUSE.match(query, position))]
    if not clauses:
        return None
    prologue = split_prologue(query)[0]
    default = _resolved(prologue, [clause[2] for clause in clauses if not clause[1]])
    return default, _resolved(prologue, [clause[2] for clause in clauses if clause[1]])


def _resolved(prologue: str, written: list[str]) -> list[str]:
    """Prefixed names and relative IRIs, as the query's own parser reads them."""
    solutions = ox.Store().query(f"{prologue}\nSELECT * {{ VALUES ?graph {{ {' '.join(written)} }} }}")
    assert isinstance(solutions, ox.QuerySolutions)
    return [row["graph"].value for row in solutions]
