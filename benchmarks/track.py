"""Generate a track of the shape of the OAEI 2006 food track, whose submissions are not available.

    python -m benchmarks.track FOLDER [--scale 10]

The sizes of the thesauri, the five systems, the pool and the strata are those of van Hage, Isaac and Aleksovski
(2007). The labels, and which correspondences are correct, are made up: figures from this track say how fast the
product is and how designs compare, not how good those systems were.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

AGROVOC = "http://aims.fao.org/aos/agrovoc/c_"
NALT = "https://lod.nal.usda.gov/nalt/"
CONCEPTS = (40_000, 75_000)
SYSTEMS = {"RiMOM": 13_975, "Falcon-AO": 13_009, "Prior": 11_511, "COMA++": 15_496, "HMatch": 20_001}
#: Each stratum's size, the share of it that is correct, and its top concepts as the stock `food` strata know them.
STRATA = {
    "taxonomical": (18_399, 0.55, "49904", "127293"),
    "biological-and-chemical": (2_403, 0.50, "330705", "183"),
    "rest": (10_310, 0.42, "1", "1"),
}
CHILDREN = 8
SYLLABLES = [first + second for first, second in product("bcdfglmnprstv", "aeiou")]


@dataclass
class Concept:
    iri: str
    label: str
    parent: str | None
    synonyms: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Track:
    """The generated files."""

    source: Path
    target: Path
    systems: tuple[Path, ...]
    reference: Path

    @classmethod
    def at(cls, folder: Path) -> "Track":
        systems = tuple(folder / f"{name}.rdf" for name in SYSTEMS)
        return cls(folder / "agrovoc.ttl", folder / "nalt.ttl", systems, folder / "reference.rdf")


def generate(folder: Path, scale: float = 1, seed: int = 0) -> Track:
    """Write two SKOS thesauri, five alignments and a complete reference."""
    chance = random.Random(seed)
    sources: list[Concept] = []
    targets: list[Concept] = []
    pool: dict[tuple[str, str], bool] = {}
    whole = sum(size for size, *_ in STRATA.values())
    for name, (size, share, source_top, target_top) in STRATA.items():
        counts = [round(count * scale * size / whole) for count in CONCEPTS]
        ours = _tree(chance, AGROVOC, source_top, counts[0], len(sources))
        theirs = _tree(chance, NALT, target_top, counts[1], len(targets))
        pool |= _links(chance, ours, theirs, round(size * scale), share, taxa=name == "taxonomical")
        sources += ours
        targets += theirs
    folder.mkdir(parents=True, exist_ok=True)
    found = _proposals(chance, pool, {name: round(size * scale) for name, size in SYSTEMS.items()})
    reference = {pair: 1.0 for pair, correct in pool.items() if correct}
    track = Track.at(folder)
    _write(track.source, skos(sources))
    _write(track.target, skos(targets))
    _write(track.reference, alignment_xml(reference))
    for path, links in zip(track.systems, found.values(), strict=True):
        _write(path, alignment_xml(links))
    return track


def _label(chance: random.Random) -> str:
    genus, epithet = ("".join(chance.choices(SYLLABLES, k=chance.randint(3, 4))) for _ in range(2))
    return f"{genus.title()} {epithet}"


def _tree(chance: random.Random, base: str, top: str, size: int, offset: int) -> list[Concept]:
    iris = [base + top, *(f"{base}{1_000_000 + offset + index}" for index in range(1, size))]
    return [
        Concept(
            iri,
            _label(chance),
            iris[(index - 1) // CHILDREN] if index else None,
            [_label(chance) for _ in range(chance.choice((0, 0, 1, 2)))],
        )
        for index, iri in enumerate(iris)
    ]


def _links(
    chance: random.Random, ours: list[Concept], theirs: list[Concept], size: int, share: float, *, taxa: bool
) -> dict[tuple[str, str], bool]:
    """Concepts at the same place in both trees are equivalent, and share a label: taxa always, others mostly.

    Errors join other concepts, a few of which share a label too.
    """
    links = {}
    for source, target in zip(ours[: round(size * share)], theirs, strict=False):
        links[source.iri, target.iri] = True
        kind = chance.uniform(0, 0.85 if taxa else 1)
        if kind < 0.7 or source.parent is None:
            target.label = source.label
        elif kind < 0.85:
            target.synonyms.append(source.label)
        elif kind < 0.95:
            target.label = source.label + "s"
    while len(links) < size:
        source, target = chance.choice(ours), chance.choice(theirs)
        if links.setdefault((source.iri, target.iri), False) is False and chance.random() < 0.02:
            target.synonyms.append(source.label)
    return links


def _proposals(
    chance: random.Random, pool: dict[tuple[str, str], bool], sizes: dict[str, int]
) -> dict[str, dict[tuple[str, str], float]]:
    """Give every correspondence to one system, then fill each system up, mostly with correct ones."""
    pairs = list(pool)
    found: dict[str, set[tuple[str, str]]] = {name: set() for name in sizes}
    # The larger a system, the more of the errors are its own.
    weights = {True: list(sizes.values()), False: [size**3 for size in sizes.values()]}
    for pair in pairs:
        found[chance.choices(list(sizes), weights[pool[pair]])[0]].add(pair)
    ease = {pair: chance.gauss(2.5 * correct, 1) for pair, correct in pool.items()}
    for name, size in sizes.items():
        others = sorted(
            (pair for pair in pairs if pair not in found[name]), key=lambda pair: -chance.gauss(ease[pair], 1)
        )
        found[name].update(others[: size - len(found[name])])
    return {
        name: {
            pair: round(min(max(chance.gauss(0.6 + 0.2 * pool[pair], 0.15), 0.01), 1), 3)
            for pair in sorted(links)
        }
        for name, links in found.items()
    }


def skos(concepts: list[Concept]) -> Iterator[str]:
    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    for concept in concepts:
        parent = f" ;\n  skos:broader <{concept.parent}>" if concept.parent else ""
        synonyms = "".join(f' ;\n  skos:altLabel "{text}"@en' for text in concept.synonyms)
        yield f'<{concept.iri}> a skos:Concept ;\n  skos:prefLabel "{concept.label}"@en{synonyms}{parent} .\n'


def skos_xl(size: int, seed: int = 0) -> Iterator[str]:
    """N-Triples shaped like AGROVOC's dump: each label is a resource, with its own type, dates and notation."""
    chance = random.Random(seed)
    core, xl = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
    is_a, date = (
        "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>",
        "^^<http://www.w3.org/2001/XMLSchema#dateTime>",
    )
    for index, concept in enumerate(_tree(chance, AGROVOC, "1", size, 0)):
        yield f"<{concept.iri}> {is_a} <{core}Concept> .\n"
        if concept.parent:
            yield f"<{concept.iri}> <{core}broader> <{concept.parent}> .\n"
        for language in ("en", "fr", "es", "ar"):
            label = f"<http://aims.fao.org/aos/agrovoc/xl_{language}_{index}>"
            yield f"<{concept.iri}> <{xl}prefLabel> {label} .\n{label} {is_a} <{xl}Label> .\n"
            yield f'{label} <{xl}literalForm> "{_label(chance)}"@{language} .\n{label} <{core}notation> "{index}" .\n'
            for term in ("created", "modified"):
                yield f'{label} <http://purl.org/dc/terms/{term}> "20{10 + index % 15}-01-01T00:00:00Z"{date} .\n'


def alignment_xml(links: dict[tuple[str, str], float]) -> Iterator[str]:
    yield (
        '<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment"'
        ' xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n<Alignment><xml>yes</xml><level>0</level><type>??</type>\n'
    )
    for (source, target), confidence in links.items():
        yield (
            f'<map><Cell>\n  <entity1 rdf:resource="{source}"/>\n  <entity2 rdf:resource="{target}"/>\n'
            f'  <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">{confidence}</measure>\n'
            "  <relation>=</relation>\n</Cell></map>\n"
        )
    yield "</Alignment>\n</rdf:RDF>\n"


def _write(path: Path, lines: Iterator[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="1 is the paper's size")
    arguments = parser.parse_args()
    print(generate(arguments.folder, arguments.scale))
