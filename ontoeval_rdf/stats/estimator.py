"""One fit to the verdicts, which then answers for any set of correspondences."""

from dataclasses import dataclass
from itertools import combinations
from math import hypot, isnan

import numpy as np
from scipy.special import expit

from ontoeval_rdf.model import Interval
from ontoeval_rdf.stats.arrays import CORRECT, UNSURE, Bools, Floats, Verdicts
from ontoeval_rdf.stats.design import Design
from ontoeval_rdf.stats.domains import Bounds, Domains
from ontoeval_rdf.stats.evidence import Evidence, evidence_of
from ontoeval_rdf.stats.features import Features, features_of
from ontoeval_rdf.stats.holm import ALPHA, holm
from ontoeval_rdf.stats.pool import PoolArrays
from ontoeval_rdf.stats.turns import Usage


@dataclass(frozen=True)
class Comparison:
    """The precision of column `a` less that of column `b`."""

    a: int
    b: int
    difference: Interval | None
    p_value: float
    #: Corrected for the number of pairs (Holm).
    adjusted_p_value: float

    @property
    def significant(self) -> bool:
        return self.adjusted_p_value < ALPHA


@dataclass(frozen=True, eq=False)
class Fit:
    """A `mask` is bool[N]; `masks` is bool[N, K]. A set in which no verdict counts gets None."""

    pool: PoolArrays
    design: Design
    features: Features
    evidence: Evidence

    @property
    def usage(self) -> Usage:
        """Which verdicts count, which wait for their turn, and which rows were skipped."""
        return self.evidence.usage

    @property
    def probability(self) -> Floats:
        """[N] The predicted chance of being correct; until there are verdicts, a guess from the pool."""
        return self.evidence.chance if self.evidence.rows.size else expit(self.features.guess)

    @property
    def strata_without_verdict(self) -> tuple[int, ...]:
        """The strata that have members but no counted verdict of correct or incorrect."""
        sizes = np.bincount(self.pool.stratum, minlength=self.pool.strata)
        decided = np.bincount(self.pool.stratum[self.usage.decided], minlength=self.pool.strata)
        return tuple(np.flatnonzero((sizes > 0) & (decided == 0)).tolist())

    def precision(self, mask: Bools) -> Interval | None:
        return self.precisions(mask[:, None])[0]

    def precisions(self, masks: Bools) -> list[Interval | None]:
        return _intervals(Domains(self.evidence, masks).precision())

    def number_correct(self, mask: Bools) -> Interval | None:
        """Precision times size: those called unsure are taken to resemble the rest."""
        precision, size = self.precision(mask), int(mask.sum())
        return precision and Interval(precision.estimate * size, precision.low * size, precision.high * size)

    def difference(self, a: Bools, b: Bools) -> Comparison:
        return self.comparisons(np.column_stack([a, b]))[0]

    def comparisons(self, masks: Bools) -> list[Comparison]:
        """Every pair of columns a < b. Holm's correction counts the pairs that can be tested."""
        pairs = np.array(list(combinations(range(masks.shape[1]), 2)), dtype=np.int64).reshape(-1, 2)
        bounds, p_values = Domains(self.evidence, masks).differences(pairs[:, 0], pairs[:, 1])
        tested = ~np.isnan(bounds.estimate)
        adjusted = np.ones(len(pairs))
        adjusted[tested] = holm(p_values[tested])
        rows = zip(pairs.tolist(), _intervals(bounds), p_values.tolist(), adjusted.tolist(), strict=True)
        return [Comparison(a, b, interval, p, corrected) for (a, b), interval, p, corrected in rows]

    def pool_recall(self, mask: Bools, within: Bools | None = None) -> Interval | None:
        """The set's share of the correct correspondences in the pool, or in the part of it marked `within`.

        It is x / (x + y), for the numbers correct inside and outside the set. Their intervals are combined by
        adding the squares of how far each moves the share (Zou and Donner 2008).
        """
        sides = np.column_stack([mask, ~mask])
        domains = Domains(self.evidence, sides if within is None else sides & within[:, None])
        if not domains.sums.known_correct.any():
            return None
        (x, y), (x_low, y_low), (x_high, y_high) = (bound.tolist() for bound in domains.correct_bounds())
        share = x / (x + y)
        least, most = x_low / (x_low + y_high), x_high / (x_high + y_low)
        if domains.sums.blind.any():
            return Interval(share, min(least, share), max(most, share))
        fall = hypot(share - x_low / (x_low + y), share - x / (x + y_high))
        rise = hypot(x_high / (x_high + y) - share, x / (x + y_low) - share)
        return Interval(share, min(max(share - fall, least), share), max(min(share + rise, most), share))

    def unsure_bounds(self, mask: Bools) -> tuple[float, float] | None:
        """The estimate of precision if all the unsure and skipped were wrong, and if all were right."""
        precision, usage = self.precision(mask), self.usage
        if precision is None:
            return None
        left_out = (usage.verdicts == UNSURE) | usage.skipped
        share = float(
            usage.asked_weight
            @ (mask & left_out)
            / (usage.asked_weight @ (mask & (left_out | usage.decided)))
        )
        return precision.estimate * (1 - share), precision.estimate * (1 - share) + share

    def counts(self, mask: Bools) -> tuple[int, int, int]:
        """How many of the set's counted verdicts are correct, incorrect and unsure."""
        verdicts = self.usage.verdicts[mask & self.usage.used]
        correct, unsure = int((verdicts == CORRECT).sum()), int((verdicts == UNSURE).sum())
        return correct, len(verdicts) - correct - unsure, unsure


def fit(pool: PoolArrays, design: Design, verdicts: Verdicts) -> Fit:
    """Give every correspondence's verdict, drawn or not. The fit's `usage` says which of them count."""
    features = features_of(pool)
    return Fit(pool, design, features, evidence_of(features, design, verdicts))


def guessed_probability(pool: PoolArrays) -> Floats:
    """[N] The chance of being correct, guessed from the pool alone, for when there is no sample."""
    return expit(features_of(pool).guess)


def _intervals(bounds: Bounds) -> list[Interval | None]:
    rows = zip(*(bound.tolist() for bound in bounds), strict=True)
    return [
        None if isnan(value) else Interval(value, min(low, value), max(high, value))
        for value, low, high in rows
    ]
