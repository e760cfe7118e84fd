"""Precision and its comparisons for any sets of correspondences, by our method or by the paper's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Protocol

import numpy as np

from ontoeval_rdf.evaluation.results import Comparison, CurvePoint
from ontoeval_rdf.model import Interval
from ontoeval_rdf.stats.arrays import Bools, Floats
from ontoeval_rdf.stats.estimator import Fit
from ontoeval_rdf.stats.paper import PaperEstimate, paper_comparison, paper_estimate

CURVE_POINTS = 10


class Measures(Protocol):
    """`masks` has a column for each set."""

    def precisions(self, masks: Bools) -> list[Interval | None]: ...

    def pool_recall(self, mask: Bools, within: Bools | None = None) -> Interval | None: ...

    def comparisons(self, masks: Bools, names: Sequence[str]) -> tuple[Comparison, ...]: ...


class ModelAssisted:
    def __init__(self, fit: Fit) -> None:
        self._fit = fit

    def precisions(self, masks: Bools) -> list[Interval | None]:
        return self._fit.precisions(masks)

    def pool_recall(self, mask: Bools, within: Bools | None = None) -> Interval | None:
        return self._fit.pool_recall(mask, within)

    def comparisons(self, masks: Bools, names: Sequence[str]) -> tuple[Comparison, ...]:
        return tuple(
            Comparison(
                names[each.a],
                names[each.b],
                each.difference,
                each.adjusted_p_value if each.difference else None,
                each.significant,
            )
            for each in self._fit.comparisons(masks)
        )


class AsInThePaper:
    """Formulas (2) and (4); `within_stratum`, or where there is only one, (1) and (3). It has no pool recall."""

    def __init__(self, fit: Fit, *, within_stratum: bool = False) -> None:
        self._usage = fit.usage
        self._pool = (
            replace(fit.pool, stratum=np.zeros_like(fit.pool.stratum)) if within_stratum else fit.pool
        )

    def _estimates(self, masks: Bools) -> list[PaperEstimate | None]:
        """None for a set of which a part has no random verdict: the formulas would take the others for random."""
        usage = self._usage
        return [
            None if (mask & usage.blind).any() else paper_estimate(self._pool, usage, mask)
            for mask in masks.T
        ]

    def precisions(self, masks: Bools) -> list[Interval | None]:
        return [each.interval if each else None for each in self._estimates(masks)]

    def pool_recall(self, mask: Bools, within: Bools | None = None) -> Interval | None:
        return None

    def comparisons(self, masks: Bools, names: Sequence[str]) -> tuple[Comparison, ...]:
        compared = []
        for (a, first), (b, second) in combinations(zip(names, self._estimates(masks), strict=True), 2):
            difference, significant = paper_comparison(first, second) if first and second else (None, False)
            compared.append(Comparison(a, b, difference, None, significant))
        return tuple(compared)


def curve(measures: Measures, values: Floats, thresholds: Sequence[float]) -> tuple[CurvePoint, ...]:
    """The correspondences whose value is at least each threshold. NaN is never."""
    masks = values[:, None] >= np.array(thresholds)
    return tuple(
        CurvePoint(threshold, int(mask.sum()), precision, measures.pool_recall(mask))
        for threshold, mask, precision in zip(thresholds, masks.T, measures.precisions(masks), strict=True)
    )


def confidence_curve(measures: Measures, confidences: Floats) -> tuple[CurvePoint, ...]:
    """At a system's distinct confidences, or where it has many at their deciles."""
    given = confidences[~np.isnan(confidences)]
    thresholds = np.unique(given)
    if len(thresholds) > CURVE_POINTS:
        thresholds = np.unique(np.quantile(given, np.arange(CURVE_POINTS) / CURVE_POINTS, method="higher"))
    return curve(measures, confidences, thresholds.tolist()) if len(thresholds) > 1 else ()
