"""What margin a budget buys, and what budget a margin needs."""

import numpy as np

from ontoeval_rdf.stats.arrays import UNJUDGED, Bools, Floats
from ontoeval_rdf.stats.design import lay_out
from ontoeval_rdf.stats.domains import Domains
from ontoeval_rdf.stats.estimator import Fit
from ontoeval_rdf.stats.features import features_of
from ontoeval_rdf.stats.intervals import unjudged_bounds
from ontoeval_rdf.stats.layout import Kind, kinds_of, smallest_budget
from ontoeval_rdf.stats.pool import PoolArrays

#: Stopping as soon as a small sample looks precise enough picks the lucky ones, and their intervals fail.
FEWEST_VERDICTS = 100


class Planner:
    """Forecasts for one pool. A margin is the half-width of the widest system's 95% interval.

    With the `fitted` current sample of this same pool, forecasts are for extending it, and learn from its verdicts.
    """

    def __init__(
        self,
        pool: PoolArrays,
        *,
        prior: Bools | None = None,
        trust_rule: bool = False,
        fitted: Fit | None = None,
    ) -> None:
        self._pool = pool
        self._fitted = fitted
        self._features = fitted.features if fitted else features_of(pool)
        self._kinds = (
            fitted.design.cell_kind[fitted.design.cell] if fitted else kinds_of(pool, prior, trust_rule)
        )
        self._drawn = len(fitted.design.members) if fitted else 0
        #: The budget that judges everything.
        self.census = int(np.count_nonzero(self._kinds <= Kind.AUDITED))

    def expected_margin(self, budget: int) -> float:
        """The margin to expect once a sample of this size is judged in full."""
        from scipy.special import expit

        pool, fitted = self._pool, self._fitted
        layout = lay_out(
            pool, self._features, self._kinds, max(budget, self._drawn), fitted and fitted.design
        )
        chance = (
            fitted.probability if fitted and fitted.evidence.rows.size >= 50 else expit(self._features.guess)
        )
        rate = np.where(layout.cell_drawable > 0, layout.cell_sampled / layout.cell_size, 1)[layout.cell]
        variance = ((1 / np.maximum(rate, 1e-9) - 1) * chance * (1 - chance)) @ pool.found
        correct = ((1 - rate) * chance) @ pool.found
        low, high = unjudged_bounds((1 - rate) @ pool.found, correct, correct, variance)
        return float(((high - low) / 2 / np.maximum(pool.found.sum(axis=0), 1)).max(initial=0))

    def budget_for(self, margin: float) -> int:
        """The smallest budget expected to reach the margin; never under FEWEST_VERDICTS unless it is a census."""
        low = min(max(FEWEST_VERDICTS, self._drawn, smallest_budget(self._pool, self._kinds)), self.census)
        high = low
        while high < self.census and self.expected_margin(high) > margin:
            low, high = high + 1, min(2 * high, self.census)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if self.expected_margin(middle) <= margin else (middle + 1, high)
        return high


def margin_of(fitted: Fit) -> float:
    """The widest half-width now. A system with members but no counted verdict has 0.5."""
    found = fitted.pool.found
    _, low, high = Domains(fitted.evidence, found[:, found.any(axis=0)]).precision()
    widths: Floats = np.nan_to_num((high - low) / 2, nan=0.5)
    return float(widths.max(initial=0))


def margin_met(fitted: Fit, margin: float) -> bool:
    """Never before FEWEST_VERDICTS random verdicts, unless nothing is left to judge."""
    usage = fitted.usage
    if not (usage.verdicts == UNJUDGED).any():
        return True
    return int(usage.decided[fitted.design.members].sum()) >= FEWEST_VERDICTS and margin_of(fitted) <= margin


def more_needed(fitted: Fit, margin: float) -> int:
    """About how many more judgements the margin needs, the unjudged rows of the sample included. 0 once it is met."""
    if margin_met(fitted, margin):
        return 0
    planner, members = Planner(fitted.pool, fitted=fitted), fitted.design.members
    done = int((fitted.usage.used | fitted.usage.waiting)[members].sum())
    budget = planner.budget_for(margin)
    if budget == done:
        budget = min(budget + max(budget // 10, 1), planner.census)
    return budget - done
