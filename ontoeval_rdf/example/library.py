"""Documents indexed with the food thesaurus, and information needs stated in the farm thesaurus."""

from dataclasses import dataclass
from hashlib import blake2b

from ontoeval_rdf.example.thesauri import Entry, Example

NEEDS = 250
_TITLES = (
    "An introduction to {}",
    "Ten years of research on {}",
    "Questions and answers about {}",
)


@dataclass(frozen=True)
class Leaflet:
    id: str
    title: str
    subject: Entry


def leaflets(example: Example) -> list[Leaflet]:
    """One to three on each of the most specific concepts, so that a wrong translation retrieves something too."""
    titled = [
        (title.format(subject.labels[0]), subject)
        for subject in _leaves(example.food)
        for title in _TITLES[: 1 + _lot(subject) % len(_TITLES)]
    ]
    return [Leaflet(f"d{number:04}", *each) for number, each in enumerate(titled, 1)]


def needs(example: Example) -> list[tuple[Entry, list[Leaflet]]]:
    """Farm concepts drawn by lot, whatever any matcher makes of them, each with the leaflets on its equivalent."""
    on_subject: dict[Entry, list[Leaflet]] = {}
    for leaflet in leaflets(example):
        on_subject.setdefault(leaflet.subject, []).append(leaflet)
    answerable = [(farm, on_subject[food]) for farm, food in example.reference if food in on_subject]
    return sorted(answerable, key=lambda need: _lot(need[0]))[:NEEDS]


def _leaves(thesaurus: dict[str, Entry]) -> list[Entry]:
    parents = {entry.parent for entry in thesaurus.values()}
    return [entry for entry in thesaurus.values() if entry not in parents]


def _lot(entry: Entry) -> int:
    return int.from_bytes(blake2b(entry.iri.encode(), digest_size=8).digest())
