"""The two example thesauri and the reference between them, from the table in `concepts.txt`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files

BASE = "https://example.org/ontoeval-rdf/"


@dataclass(frozen=True)
class Entry:
    """One concept. Its first label is the preferred one, and no other concept of its thesaurus has it."""

    thesaurus: str
    labels: tuple[str, ...]
    parent: "Entry | None"
    rank: str = ""
    definition: str = ""

    @property
    def iri(self) -> str:
        return f"{BASE}{self.thesaurus}/{re.sub(r'[^a-z0-9]+', '-', self.labels[0].lower()).strip('-')}"

    @property
    def ancestors(self) -> list["Entry"]:
        return [self.parent, *self.parent.ancestors] if self.parent else []


@dataclass
class Example:
    """Both thesauri by preferred label, and the (farm, food) pairs that mean the same."""

    farm: dict[str, Entry] = field(default_factory=dict)
    food: dict[str, Entry] = field(default_factory=dict)
    reference: list[tuple[Entry, Entry]] = field(default_factory=list)


def read_example() -> Example:
    example = Example()
    for (farm_parent, food_parent, rank), (farm_labels, food_labels, definition) in _rows():
        food_labels = food_labels.replace("=", farm_labels.split(";")[0])
        farm = _add(example.farm, "farm", farm_labels, farm_parent, rank, definition)
        food = _add(example.food, "food", food_labels, food_parent, rank, "" if farm else definition)
        if farm and food:
            example.reference.append((farm, food))
    example.reference.extend(_shared_genera(example))
    return example


def _rows() -> Iterator[tuple[list[str], list[str]]]:
    """Each row of the table, after the heading that it stands under."""
    heading: list[str] = []
    for line in files(__package__).joinpath("concepts.txt").read_text("utf-8").splitlines():
        cells = [cell.strip() for cell in [*line.removeprefix("@").split("|"), "", ""][:3]]
        if line.startswith("@"):
            heading = cells
        elif line and not line.startswith("#"):
            yield heading, cells


def _add(
    entries: dict[str, Entry], thesaurus: str, cell: str, parent_label: str, rank: str, definition: str
) -> Entry | None:
    if not cell:
        return None
    labels = tuple(label.strip() for label in cell.split(";"))
    parent = entries[parent_label] if parent_label else None
    if rank == "species":
        genus = labels[0].split()[0]
        parent = entries.setdefault(genus, Entry(thesaurus, (genus,), parent, "genus"))
    if labels[0] in entries:
        raise ValueError(f"{thesaurus} has two concepts called {labels[0]}")
    entries[labels[0]] = Entry(
        thesaurus, labels, parent, "subspecies" if "subsp." in cell else rank, definition
    )
    return entries[labels[0]]


def _shared_genera(example: Example) -> list[tuple[Entry, Entry]]:
    """A genus name is unique only within its kingdom: Morus is both the mulberries and the gannets."""
    namesakes = (
        (farm, example.food.get(name)) for name, farm in example.farm.items() if farm.rank == "genus"
    )
    return [(farm, food) for farm, food in namesakes if food and _kingdom(farm) == _kingdom(food)]


def _kingdom(taxon: Entry) -> str:
    return taxon.ancestors[-2].labels[0]
