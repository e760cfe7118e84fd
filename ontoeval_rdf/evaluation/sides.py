"""Which concepts are sources and which targets: turning reversed files, and noticing IRIs that fit neither."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from ontoeval_rdf.evaluation.rewrites import Rewrites, likely_rewrite, rewritten
from ontoeval_rdf.model import Correspondence

log = logging.getLogger(__name__)

_OBO = re.compile(r".*/obo/[A-Za-z]+_")


def namespace(iri: str) -> str:
    """An IRI less its identifier. OBO ontologies share a folder and differ in a prefix.

    >>> namespace("http://purl.obolibrary.org/obo/MA_0000214")
    'http://purl.obolibrary.org/obo/MA_'
    """
    if "/obo/" in iri and (match := _OBO.match(iri)):
        return match[0]
    return iri[: max(iri.rfind("#"), iri.rfind("/"), iri.rfind(":")) + 1]


class Sides:
    """The concepts known to be on each side, from thesauri or from correspondences. Either may be empty."""

    def __init__(self, sources: Collection[str], targets: Collection[str]) -> None:
        self.sources = sources
        self.targets = targets

    @classmethod
    def of(cls, correspondences: Collection[Correspondence]) -> "Sides":
        return cls({each.source for each in correspondences}, {each.target for each in correspondences})

    @cached_property
    def _side_of_namespace(self) -> dict[str, int]:
        """1 for a namespace of the source, -1 for one of the target, 0 where both use it.

        A stray concept from the other side, as in a file with one reversed cell, does not make a namespace shared.
        """
        counts: dict[str, list[int]] = {}
        for side, iris in enumerate((self.sources, self.targets)):
            for iri in iris:
                counts.setdefault(namespace(iri), [0, 0])[side] += 1
        shares = {
            name: (source / max(len(self.sources), 1), target / max(len(self.targets), 1))
            for name, (source, target) in counts.items()
        }
        return {
            name: (source > 10 * target) - (target > 10 * source) for name, (source, target) in shares.items()
        }

    def backwards(self, pairs: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
        """The pairs that run from target to source.

        Namespaces decide for each pair. Where they cannot, the known concepts decide for all such pairs at once.
        """
        side = self._side_of_namespace.get
        if not self._side_of_namespace:
            return set()
        lean = {
            (first, second): side(namespace(first), 0) - side(namespace(second), 0) for first, second in pairs
        }
        open_pairs = [pair for pair, value in lean.items() if value == 0]
        turn_open = self._fit((second, first) for first, second in open_pairs) > self._fit(open_pairs)
        return {pair for pair, value in lean.items() if value < 0 or (value == 0 and turn_open)}

    def _fit(self, pairs: Iterable[tuple[str, str]]) -> int:
        return sum((source in self.sources) + (target in self.targets) for source, target in pairs)

    def conformed(
        self, correspondences: Iterable[Correspondence], rewrites: Rewrites, origin: str
    ) -> dict[Correspondence, Correspondence]:
        """Each correspondence with its IRIs rewritten and its direction put right. Says what it turned."""
        moved = {each: rewritten(each, rewrites) for each in correspondences}
        backwards = self.backwards({(each.source, each.target) for each in moved.values()})
        turned = {old: new.reversed() for old, new in moved.items() if (new.source, new.target) in backwards}
        stuck = sum(new is None for new in turned.values())
        if len(turned) > stuck:
            log.info(
                f"{origin}: turned {len(turned) - stuck:,} correspondences that ran from target to source."
            )
        if stuck:
            log.warning(
                f"warning: {origin}: {stuck:,} correspondences run from target to source, and stay so because "
                "their relation has no known inverse."
            )
        return moved | {old: new for old, new in turned.items() if new}

    def mismatches(self, correspondences: Collection[Correspondence]) -> Iterator[tuple[str, set[str], int]]:
        """Each side on which under half of the concepts are known: its name, the unknown ones, and the total."""
        theirs = Sides.of(correspondences)
        for side, iris, known in (
            ("source", theirs.sources, self.sources),
            ("target", theirs.targets, self.targets),
        ):
            unknown = {iri for iri in iris if iri not in self.sources and iri not in self.targets}
            if known and len(unknown) * 2 > len(iris):
                yield side, unknown, len(iris)

    def rewrite_for(self, unknown: Collection[str]) -> str | None:
        return likely_rewrite(unknown, [*self.sources, *self.targets]) if self.foreign(unknown) else None

    def remedy(self, unknown: Collection[str]) -> str:
        """Why these IRIs are probably unknown, and what to do."""
        if rewrite := self.rewrite_for(unknown):
            return f"The IRIs seem to be spelled differently: try --rewrite {rewrite}"
        return "The IRIs may be of another thesaurus, or spelled differently: see --evaluation and --rewrite."

    def diagnosis(self, correspondences: Collection[Correspondence]) -> str:
        """Why none of these correspondences is among ours, and what to do."""
        remedies = [
            self.remedy(unknown)
            for _, unknown, _ in self.mismatches(correspondences)
            if self.foreign(unknown)
        ]
        return (
            " ".join(dict.fromkeys(remedies))
            or "Check that it links the same two thesauri, by the same relations."
        )

    def foreign(self, iris: Iterable[str]) -> bool:
        """Whether all these IRIs are in namespaces that neither side uses."""
        return self._side_of_namespace.keys().isdisjoint(map(namespace, iris))


def moved_values(
    values: Mapping[Correspondence, float], moves: Mapping[Correspondence, Correspondence]
) -> dict[Correspondence, float]:
    """Confidences under the new correspondences. Where two become one, the higher stays."""
    result: dict[Correspondence, float] = {}
    for old, value in values.items():
        new = moves[old]
        result[new] = max(value, result.get(new, value))
    return result
