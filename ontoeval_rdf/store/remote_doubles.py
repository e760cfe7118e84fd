"""Exact doubles from Virtuoso, which stores all their digits but sends only six."""

from ontoeval_rdf.sparql.paging import Send, wrapped
from ontoeval_rdf.sparql.replies import Page
from ontoeval_rdf.vocab import XSD

_DOUBLE = XSD + "double"


def with_exact_doubles(query: str, send: Send) -> Page:
    """Where an answer holds doubles, ask again for their text (16 digits) and for what even that leaves off."""
    page = send(query)
    names = {name for row in page.rows for name, value in row.items() if value.get("datatype") == _DOUBLE}
    if not names:
        return page
    columns = [f"?{name}" for name in page.variables]
    for name in sorted(names):
        columns += [
            f'(IF(isNumeric(?{name}), STR(?{name}), "") AS ?{name}__text)',
            f"(IF(isNumeric(?{name}), ?{name} - <{_DOUBLE}>(STR(?{name})), 0) AS ?{name}__rest)",
        ]
    exact = send(wrapped(query, " ".join(columns)))
    for row in exact.rows:
        for name in names:
            text, rest = row.pop(f"{name}__text", None), row.pop(f"{name}__rest", None)
            if text and rest and row.get(name, {}).get("datatype") == _DOUBLE:
                row[name]["value"] = repr(float(text["value"]) + float(rest["value"]))
    return Page(page.variables, exact.rows, exact.capped)
