"""What predicts that a correspondence is correct: a guess before any verdict, and the model's columns."""

from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ontoeval_rdf.stats.arrays import Floats, Ints
from ontoeval_rdf.stats.pool import LABEL_EQUALITY, PoolArrays


class Features(NamedTuple):
    """All that is worked out from the pool alone."""

    #: [N] The log odds of being correct, guessed before any verdict.
    guess: Floats
    #: [N, F] The columns of the logistic model; the first is the intercept.
    columns: Floats


def features_of(pool: PoolArrays) -> Features:
    share = pool.votes / (pool.systems + 1)
    confidence = confidence_rank(pool)
    rival = outranked(pool, pool.votes.astype(np.float64))
    equal = np.nan_to_num(centred(pool.predictor(LABEL_EQUALITY)))
    guess = logit(np.clip(1 - (1 - share) ** 2, 0.01, 0.99)) + equal + confidence - rival
    columns = [np.ones(pool.size), logit(np.maximum(share, 1e-3)), confidence, rival, *pool.found.T]
    columns += [np.nan_to_num(centred(ranks(values))) * 2 for values in pool.predictors.T]
    return Features(guess.round(6), np.column_stack(columns))


def centred(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    return values - known.mean() if known.size else values


def ranks(values: Floats) -> Floats:
    """Mid-ranks from 0 to 1, which make any scale comparable. NaN stays NaN."""
    known = ~np.isnan(values)
    _, position, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    result = np.full(len(values), np.nan)
    result[known] = (np.cumsum(counts) - counts / 2)[position] / max(known.sum(), 1)
    return result


def confidence_rank(pool: PoolArrays) -> Floats:
    """The mean rank that its finders give a correspondence among their own, from -1/2 to 1/2."""
    total = np.zeros(pool.size)
    for confidences in pool.confidence.T:
        total += np.nan_to_num(ranks(confidences) - 0.5)
    return total / np.maximum(pool.votes, 1)


def outranked(pool: PoolArrays, score: Floats) -> Floats:
    """1 where a rival for either concept has a higher score."""
    return (np.maximum(_best(pool.source, score), _best(pool.target, score)) > score).astype(np.float64)


def _best(concept: Ints, score: Floats) -> Floats:
    best = np.full(concept.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, concept, score)
    return best[concept]
