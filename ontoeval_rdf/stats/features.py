"""What predicts that a correspondence is correct: a guess before any verdict, and the model's columns."""

from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ontoeval_rdf.stats.arrays import Floats, Ints
from ontoeval_rdf.stats.pool import LABEL_EQUALITY, STRING_SIMILARITY, PoolArrays


class Features(NamedTuple):
    """All that is worked out from the pool alone."""

    #: [N] The log odds of being correct, guessed before any verdict.
    guess: Floats
    #: [N, F] The columns of the logistic model. The first is the intercept; the others have mean 0.
    columns: Floats


def features_of(pool: PoolArrays) -> Features:
    """Found by k of S systems, a correspondence is first guessed right with chance 1 − (1 − k/(S + 1))².

    Equal or similar labels and high confidence add to those log odds, and a strong rival takes from them. A
    wrong guess costs width, never validity. A column's scale says how large an effect the ridge expects of it.
    """
    share = np.maximum(pool.votes, 0.5) / (pool.systems + 1)
    confidences = [_centred(_ranks(column)) for column in pool.confidence.T]
    confidence = np.sum(confidences, axis=0) / np.maximum(pool.votes, 1)
    rival = np.maximum(_best_rival(pool.source, share), _best_rival(pool.target, share))
    rivalry = rival / (rival + share)
    equality, similarity = pool.predictor(LABEL_EQUALITY), pool.predictor(STRING_SIMILARITY)
    likeness = (_centred(equality) + _centred(similarity)) / max(pool.systems, 1) ** 2
    guess = logit(1 - (1 - share) ** 2) + 2 * likeness + 2 * confidence - 3 * _centred(rivalry)

    known = np.nan_to_num(similarity)
    outshone = np.maximum(_best_rival(pool.source, known), _best_rival(pool.target, known)) > known
    columns = [guess, logit(share), 2 * confidence, 2 * rivalry, 1.0 * outshone, *(1.0 * pool.found.T)]
    columns += confidences
    columns += [3 * _ranks(values) for values in pool.predictors.T]
    varying = [column for column in map(_centred, columns) if np.abs(column).max(initial=0) > 1e-9]
    return Features(guess.round(6), np.array([np.ones(pool.size), *varying]).T)


def _centred(values: Floats) -> Floats:
    """Less the mean, with 0 for what is missing."""
    missing = np.isnan(values)
    if not missing.any():
        return values - values.sum() / max(len(values), 1)
    return np.where(missing, 0.0, values - values[~missing].sum() / max(len(values) - missing.sum(), 1))


def _ranks(values: Floats) -> Floats:
    """Mid-ranks from 0 to 1, which make any scale comparable. NaN stays NaN."""
    known = ~np.isnan(values)
    distinct, counts = np.unique(values[known], return_counts=True)
    ranks = np.full(len(values), np.nan)
    ranks[known] = (np.cumsum(counts) - counts / 2)[np.searchsorted(distinct, values[known])] / counts.sum()
    return ranks


def _best_rival(concept: Ints, score: Floats) -> Floats:
    """The highest score among the other correspondences of the same concept; 0 where there is none."""
    best, second = np.zeros((2, concept.max(initial=0) + 1))
    np.maximum.at(best, concept, score)
    leads = score == best[concept]
    np.maximum.at(second, concept[~leads], score[~leads])
    alone = leads & (np.bincount(concept, leads)[concept] == 1)
    return np.where(alone, second[concept], best[concept])
