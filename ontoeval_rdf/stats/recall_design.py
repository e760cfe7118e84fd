"""Which concepts a judge maps in full, in what order, and which of the answers may be counted."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ontoeval_rdf.stats.order import order_keys

#: Concepts that some system matched fall into this many bands of agreement.
BANDS = 4
#: A variance needs two answers from a cell.
MINIMUM_PER_CELL = 2
#: Answers count while at most this share of the concepts before them was skipped.
MOST_SKIPPED = 0.05


class CellShape(NamedTuple):
    """How many concepts a cell has, and a guess of how much their outcomes vary."""

    size: int
    spread: float


class ConceptCell(NamedTuple):
    """Concepts that are sampled at one rate."""

    name: str
    concepts: Sequence[str]
    spread: float = 1.0


def agreement_cells(matched_by: Mapping[str, int], systems: int) -> list[ConceptCell]:
    """Group concepts by how many of the systems matched them. Those that none matched form the first cell.

    Systems differ on the concepts that some match and others do not, so those cells get a larger spread.
    A wrong guess costs width, never validity.
    """
    bands: dict[int, list[str]] = {}
    for concept, count in matched_by.items():
        bands.setdefault(math.ceil(BANDS * count / systems) if count else 0, []).append(concept)
    cells = []
    for band, concepts in sorted(bands.items()):
        counts = {matched_by[concept] for concept in concepts}
        span = " to ".join(map(str, sorted({min(counts), max(counts)})))
        name = f"matched by {span} of {systems}" if band else "matched by none"
        cells.append(ConceptCell(name, concepts, 1.5 if 0 < band < BANDS else 1.0))
    return cells


def shuffled(concepts: Iterable[str], seed: int) -> list[str]:
    """A random order that depends only on the seed and each concept, so it is the same on every machine."""
    listed = list(concepts)
    return [listed[index] for index in order_keys(listed, seed).argsort()]


def cell_turns(cells: Sequence[CellShape], size: int) -> list[int]:
    """The cell of each of the first `size` draws: two rounds of all cells, then Neyman's allocation.

    Each draw goes to the cell with the highest N_h S_h / √(n_h (n_h + 1)) (Wright 2012). Every prefix is
    thus a stratified sample of its own, and a larger sample extends a smaller one.
    """
    turns: list[int] = []
    queue = [(0, 0.0, index, 0) for index, cell in enumerate(cells) if cell.size]
    while queue and len(turns) < size:
        _, _, index, drawn = heapq.heappop(queue)
        turns.append(index)
        drawn += 1
        cell = cells[index]
        if drawn < cell.size:
            gain = cell.size * cell.spread / math.sqrt(drawn * (drawn + 1))
            heapq.heappush(queue, (min(drawn, MINIMUM_PER_CELL), -gain, index, drawn))
    return turns


def draw_concepts(cells: Sequence[ConceptCell], size: int, seed: int) -> list[list[str]]:
    """A stratified random sample of `size` concepts: the members from each cell, in their random order."""
    turns = cell_turns([CellShape(len(cell.concepts), cell.spread) for cell in cells], size)
    return [shuffled(cell.concepts, seed)[: turns.count(index)] for index, cell in enumerate(cells)]


def reached(answered: Sequence[bool]) -> int:
    """How far down the order the answers count: the longest prefix with few concepts skipped.

    A judge who picks the easy concepts does not produce a random sample; one who works from the top does.

    >>> reached([True, True, False, False, True]), reached([True] * 10 + [False] + [True] * 10)
    (2, 21)
    """
    longest = skipped = 0
    for place, done in enumerate(answered, 1):
        skipped += not done
        if done and skipped <= MOST_SKIPPED * place:
            longest = place
    return longest
