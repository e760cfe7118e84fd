"""Ridge logistic regression with cross-fitting."""

import numpy as np
from scipy.special import expit

from ontoeval_rdf.stats.arrays import Floats, Ints

PENALTY = 1.0
#: The intercept is all but free; a little penalty keeps it finite when every verdict agrees.
INTERCEPT_PENALTY = 0.1
FOLDS = 5


def cross_fitted(columns: Floats, rows: Ints, outcome: Floats) -> Floats:
    """The chance of the outcome for every row of `columns`, learnt from `rows`.

    Each of `rows` is predicted by a model that did not see it, so its residual is an honest error. The others
    get the mean of the folds' predictions. Consecutive `rows` go to different folds.
    """
    fold = np.arange(len(rows)) % FOLDS
    coefficients = _fit(columns[rows], outcome, (fold != np.arange(FOLDS)[:, None]).astype(np.float64))
    by_fold = expit(coefficients @ columns.T)
    chance: Floats = by_fold.mean(axis=0)
    chance[rows] = by_fold[fold, rows]
    return chance


def _fit(columns: Floats, outcome: Floats, included: Floats) -> Floats:
    """Newton's method on the penalised likelihood, for all the folds at once."""
    penalty = np.full(columns.shape[1], PENALTY)
    penalty[0] = INTERCEPT_PENALTY
    coefficients = np.zeros((len(included), columns.shape[1]))
    for _ in range(50):
        chance = expit(coefficients @ columns.T)
        gradient = (included * (outcome - chance)) @ columns - penalty * coefficients
        curvature = (columns.T * (included * chance * (1 - chance))[:, None, :]) @ columns + np.diag(penalty)
        step = np.linalg.solve(curvature, gradient[:, :, None])[:, :, 0]
        coefficients += step
        if np.abs(step).max() < 1e-2:
            break
    return coefficients
