"""What the counted verdicts, and a model fitted to them, say of each correspondence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontoeval_rdf.stats.arrays import CORRECT, UNJUDGED, Floats, Ints, Verdicts
from ontoeval_rdf.stats.design import Design
from ontoeval_rdf.stats.features import Features
from ontoeval_rdf.stats.logistic import predict_left_out
from ontoeval_rdf.stats.turns import Usage, usage_of


@dataclass(frozen=True, eq=False)
class Evidence:
    """The terms of the difference estimator (Särndal, Swensson and Wretman 1992, 6.3)."""

    usage: Usage
    #: [n] The judged rows that stand for unjudged ones, sorted by cell, and their cells.
    rows: Ints
    cells: Ints
    #: [N] The predicted chance of being correct, if decided.
    chance: Floats
    #: [N] The predicted chance of being decided: that a judge would not be unsure.
    decidable: Floats

    @cached_property
    def correct(self) -> Floats:
        """[N] Terms whose sum over any set estimates its number correct."""
        return self._terms((self.usage.verdicts == CORRECT).astype(np.float64), self.chance * self.decidable)

    @cached_property
    def decided(self) -> Floats:
        """[N] Terms whose sum over any set estimates its number decidable: its size, if nobody is unsure."""
        return self._terms(self.usage.decided.astype(np.float64), self.decidable)

    def _terms(self, observed: Floats, predicted: Floats) -> Floats:
        """The prediction where unjudged; else the verdict plus (N_h/n_h - 1)(verdict - prediction)."""
        corrected = observed + (self.usage.weight - 1) * (observed - predicted)
        return np.where(self.usage.verdicts == UNJUDGED, predicted, corrected)


def evidence_of(features: Features | None, design: Design, verdicts: Verdicts) -> Evidence:
    """Fit the model to the verdicts that count. Without `features` it predicts 0: Horvitz and Thompson's estimator."""
    usage = usage_of(design, verdicts)
    members = design.members[usage.used[design.members]]
    members = members[np.argsort(design.cell[members], kind="stable")]
    rows = members[usage.weight[members] > 1]
    cells = len(design.cell_size)
    decided = usage.decided
    unsure = np.bincount(design.cell[rows], ~decided[rows], cells)
    decidable = 1 - unsure / np.maximum(np.bincount(design.cell[rows], minlength=cells), 1)
    chance = np.zeros(len(verdicts))
    if features is not None:
        # Verdicts from before the draw may be any selection at all, so the model does not learn from them.
        taught = members[decided[members]]
        chance = predict_left_out(features.columns, taught, (verdicts[taught] == CORRECT).astype(np.float64))
    return Evidence(usage, rows, design.cell[rows], chance, decidable[design.cell])
