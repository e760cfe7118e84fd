"""Bytes in a graph, as base 64 in numbered literals.

A store gives back some 100,000 terms a second, and a packed literal a hundred times as many.
"""

import base64
from collections.abc import Iterator

from ontoeval_rdf.errors import StoreError
from ontoeval_rdf.store.protocol import Store
from ontoeval_rdf.store.queries import query_text
from ontoeval_rdf.vocab import INSTANCES, OE, RDF, XSD

#: Every server takes a literal of this length.
CHUNK_CHARACTERS = 48_000


def packed_lines(data: bytes) -> Iterator[str]:
    """N-Triples for a graph that holds nothing else."""
    text = base64.b64encode(data).decode()
    for position, start in enumerate(range(0, len(text), CHUNK_CHARACTERS)):
        chunk = f"<{INSTANCES}chunk:{position}>"
        yield f'{chunk} <{OE}position> "{position}"^^<{XSD}integer> .\n'
        yield f'{chunk} <{RDF}value> "{text[start : start + CHUNK_CHARACTERS]}" .\n'


def unpacked(store: Store, graph: str) -> bytes:
    chunks = {int(position): text for position, text in store.select(query_text("internal/chunks"), [graph])}
    if not chunks or len(chunks) != max(chunks) + 1:
        raise StoreError(
            f"the graph <{graph}> is missing or incomplete. If another command was replacing it, try again; "
            "otherwise restore a backup."
        )
    return base64.b64decode("".join(chunks[position] for position in range(len(chunks))))
