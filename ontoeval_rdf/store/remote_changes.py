"""One SPARQL Update request that makes a change of any size atomically.

A small change is written out in the request. A large one is first uploaded to scratch graphs, which the request
only names, so that it stays within what every server accepts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad

from ontoeval_rdf.store.protocol import Pattern
from ontoeval_rdf.vocab import INSTANCES

INLINE_QUADS = 300
INLINE_CHARACTERS = 200_000
INLINE_PATTERNS = 20

#: Uploads N-Triples lines to a new scratch graph, and returns its name.
Stage = Callable[[Iterable[str]], str]

_ANY = NamedNode(INSTANCES + "any")


class Step(NamedTuple):
    """Triples to delete or insert, and the pattern that binds their variables ("" if they have none)."""

    template: str
    where: str = ""


def update_text(add: Sequence[Quad], remove: Sequence[Pattern], stage: Stage, *, one_operation: bool) -> str:
    """`one_operation` is for Virtuoso, which commits after each operation of a request.

    Other servers get several, because Oxigraph does not finish an operation's deletions before its insertions.
    """
    removals, additions = list(_removals(remove, stage)), list(_additions(add, stage))
    if one_operation:
        return _one_operation(removals, additions)
    return " ;\n".join(
        f"{verb} {{ {step.template} }} WHERE {{ {step.where} }}"
        if step.where
        else f"{verb} DATA {{ {step.template} }}"
        for verb, steps in (("DELETE", removals), ("INSERT", additions))
        for step in steps
    )


def _one_operation(removals: list[Step], additions: list[Step]) -> str:
    # The first branch gives the triples without variables a solution even where no pattern matches.
    branches = ["BIND(1 AS ?once)", *(step.where for step in removals + additions if step.where)]
    clauses = [
        f"{verb} {{ {' '.join(step.template for step in steps)} }}"
        for verb, steps in (("DELETE", removals), ("INSERT", additions))
        if steps
    ]
    return f"{' '.join(clauses)} WHERE {{ {' UNION '.join(f'{{ {branch} }}' for branch in branches)} }}"


def _removals(patterns: Sequence[Pattern], stage: Stage) -> Iterator[Step]:
    # Virtuoso misses a text with accents and a language when it is written in a DELETE over several graphs.
    plain = all(str(pattern.object).isascii() for pattern in patterns)
    if plain and len(patterns) <= INLINE_PATTERNS:
        for n, (graph, subject, predicate, value) in enumerate(patterns):
            triple = _in(graph, f"{subject} {predicate or f'?p{n}'} {f'?o{n}' if value is None else value}")
            yield Step(triple, "" if predicate and value is not None else triple)
        return
    # Patterns are staged as triples, one graph for each shape, with a placeholder for what they leave open.
    shapes: dict[tuple[str, bool, bool], list[str]] = defaultdict(list)
    for graph, subject, predicate, value in patterns:
        line = f"{subject} {predicate or _ANY} {_ANY if value is None else value} .\n"
        shapes[graph, predicate is not None, value is not None].append(line)
    for n, ((graph, has_predicate, has_object), lines) in enumerate(shapes.items()):
        staged = f"?s{n} {f'?p{n}' if has_predicate else _ANY} {f'?o{n}' if has_object else _ANY}"
        triple = _in(graph, f"?s{n} ?p{n} ?o{n}")
        yield Step(triple, f"{_in(stage(lines), staged)} {triple}")


def _additions(quads: Sequence[Quad], stage: Stage) -> Iterator[Step]:
    by_graph: dict[str, list[str]] = defaultdict(list)
    for quad in quads:
        assert isinstance(quad.graph_name, NamedNode)
        by_graph[quad.graph_name.value].append(f"{quad.triple} .\n")
    characters = sum(len(line) for lines in by_graph.values() for line in lines)
    inline = len(quads) <= INLINE_QUADS and characters <= INLINE_CHARACTERS
    for n, (graph, lines) in enumerate(by_graph.items()):
        triple = f"?a{n} ?b{n} ?c{n}"
        yield (
            Step(_in(graph, "".join(lines)))
            if inline
            else Step(_in(graph, triple), _in(stage(lines), triple))
        )


def _in(graph: str, triples: str) -> str:
    return f"GRAPH {NamedNode(graph)} {{ {triples} }}"
