"""The precisions of several sets of correspondences, their covariance, and the intervals that follow."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from ontoeval_rdf.stats.arrays import CORRECT, UNJUDGED, Bools, Floats, Ints
from ontoeval_rdf.stats.evidence import Evidence
from ontoeval_rdf.stats.intervals import Z, beta_bounds

_TINY = 1e-12


class Bounds(NamedTuple):
    """Several estimates with their intervals. All three are NaN where nothing can be said."""

    estimate: Floats
    low: Floats
    high: Floats


class Domains:
    """K sets, given as the columns of a [N, K] mask. A set's precision is correct / decided."""

    def __init__(self, evidence: Evidence, masks: Bools | Floats) -> None:
        self._evidence = evidence
        self._member = member = np.asarray(masks, dtype=np.float64)
        usage = evidence.usage
        self._blind = member[usage.blind]
        self.known_correct = member[usage.verdicts == CORRECT].sum(axis=0)
        self.known_decided = member[usage.decided].sum(axis=0)
        self.unjudged = (usage.verdicts == UNJUDGED) @ member
        self.blind = self._blind.sum(axis=0)
        self._blind_correct = evidence.chance[usage.blind] @ self._blind
        #: The unbiased estimate of the number correct, which may leave the range of the possible.
        self.total = evidence.correct @ member

        # The open members are the unjudged ones for which the sample speaks.
        unjudged_decided = evidence.decided @ member - self.known_decided - self.blind
        self._open = np.clip(
            unjudged_decided, np.minimum(self.unjudged - self.blind, 1), self.unjudged - self.blind
        )
        self._open_correct = np.clip(self.total - self.known_correct - self._blind_correct, 0, self._open)
        self._open_predicted = (
            (usage.verdicts == UNJUDGED) * evidence.chance * evidence.decidable
        ) @ member - self._blind_correct
        self.correct = self.known_correct + self._blind_correct + self._open_correct
        self.decided = np.maximum(self.known_decided + self.blind + self._open, 1)
        self.estimate = np.where(self.known_decided > 0, self.correct / self.decided, np.nan)

    @cached_property
    def residual_covariance(self) -> Floats:
        """[K, K] Σ N_h² (1 - f_h) s_h² / n_h (Cochran 1977, 5.13) of the linearised residuals.

        A cell with one verdict has no s², and gives the square of its residual.
        """
        evidence, rows = self._evidence, self._evidence.rows
        decidable = evidence.decidable[rows]
        wrong_by = (evidence.usage.verdicts[rows] == CORRECT) - evidence.chance[rows] * decidable
        unsure_by = evidence.usage.decided[rows] - decidable
        residual = self._member[rows] * (wrong_by[:, None] - np.outer(unsure_by, self.correct / self.decided))
        _, first, cell, count = np.unique(
            evidence.cells, return_index=True, return_inverse=True, return_counts=True
        )
        if rows.size:
            residual -= (np.add.reduceat(residual, first) * ((count > 1) / count)[:, None])[cell]
        weight = evidence.usage.weight[rows]
        factor = weight * (weight - 1) * (count / np.maximum(count - 1, 1))[cell]
        covariance: Floats = (residual.T * factor) @ residual / np.outer(self.decided, self.decided)
        return covariance

    @cached_property
    def model_covariance(self) -> Floats:
        """[K, K] Σ (N_h/n_h - 1) p (1 - p) over all members: the variance to expect if the model is right."""
        evidence = self._evidence
        spread = (evidence.usage.weight - 1) * evidence.decidable * evidence.chance * (1 - evidence.chance)
        covariance: Floats = (self._member.T * spread) @ self._member / np.outer(self.decided, self.decided)
        return covariance

    def correct_bounds(self) -> Bounds:
        """The number correct: Korn and Graubard's interval on the open members, plus the known and the blind."""
        variance = np.maximum(self.residual_covariance.diagonal(), self.model_covariance.diagonal())
        low, high = open_bounds(
            self._open_correct, self._open_predicted, self._open, variance * self.decided**2
        )
        return Bounds(self.correct, self.known_correct + low, self.known_correct + high + self.blind)

    def precision(self) -> Bounds:
        _, low, high = self.correct_bounds()
        silent = self.estimate * 0
        return Bounds(self.estimate, low / self.decided + silent, np.minimum(high / self.decided, 1) + silent)

    def differences(self, a: Ints, b: Ints) -> tuple[Bounds, Floats]:
        """Precision of set a less that of set b, for each pair, and the two-sided p-value of no difference."""
        variance = np.maximum(
            _of_difference(self.residual_covariance, a, b), _of_difference(self.model_covariance, a, b)
        )
        error = np.sqrt(np.maximum(variance, 0))
        estimate = self.estimate[a] - self.estimate[b]
        fall, rise = self._blind_swing(a, b), self._blind_swing(b, a)
        distance = np.maximum(np.maximum(estimate - fall, -estimate - rise), 0)
        p_value = np.where(distance > _TINY, 2 * ndtr(-distance / np.maximum(error, _TINY**2)), 1.0)
        low, high = np.maximum(estimate - fall - Z * error, -1), np.minimum(estimate + rise + Z * error, 1)
        return Bounds(estimate, low, high), p_value

    def _blind_swing(self, a: Ints, b: Ints) -> Floats:
        """How far a - b falls if every blind member turns out as badly for a as it can."""
        chance = self._evidence.chance[self._evidence.usage.blind]
        right = (self._blind.T * chance) @ self._blind
        wrong = self._blind.T @ self._blind - right
        shared = 1 / self.decided[a] - 1 / self.decided[b]
        swing: Floats = (
            (right[a, a] - right[a, b]) / self.decided[a]
            + (wrong[b, b] - wrong[a, b]) / self.decided[b]
            + np.where(shared > 0, shared * right[a, b], -shared * wrong[a, b])
        )
        return swing


def open_bounds(correct: Floats, predicted: Floats, size: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """Bounds for the number correct among `size` unjudged, rounded outward to whole correspondences."""
    share = correct / np.maximum(size, 1)
    spread = np.maximum(np.maximum(correct * (size - correct), predicted * (size - predicted)), 1e-6)
    low, high = beta_bounds(share, spread / np.maximum(variance, 1e-6))
    return np.floor(low * size), np.minimum(np.ceil(high * size), size)


def _of_difference(covariance: Floats, a: Ints, b: Ints) -> Floats:
    variance: Floats = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
    return variance
