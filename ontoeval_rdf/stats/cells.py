"""Cells: bands of correspondences that look alike, within each stratum."""

from typing import NamedTuple

import numpy as np

from ontoeval_rdf.stats.arrays import Floats, Ints

#: The most bands that one stratum is cut into, and the fewest members of a band.
MOST_BANDS = 6
SMALLEST_BAND = 10


class _Cut(NamedTuple):
    gain: float
    lower: Ints
    upper: Ints


def cut_into_bands(groups: list[Ints], chance: Floats, importance: Floats, cells: int) -> list[list[Ints]]:
    """Cut each group of rows at thresholds of `chance`, into at most `cells` bands in all.

    Each cut is the one that most lowers Neyman's cost, Σ N_h σ_h (Cochran 1977, 5A.7). The sequence of cuts
    does not depend on `cells`, so the bands for a larger budget lie within those for a smaller one.
    """
    bands = [[rows[np.lexsort((importance[rows], chance[rows]))]] for rows in groups]
    cuts = [[_best_cut(group[0], chance, importance)] for group in bands]
    for _ in range(cells - len(groups)):
        choices = [
            (cut.gain, -group, -band)
            for group, options in enumerate(cuts)
            for band, cut in enumerate(options)
            if cut.gain > 0 and len(options) < MOST_BANDS
        ]
        if not choices:
            break
        group, band = (-index for index in max(choices)[1:])
        halves = [cuts[group][band].lower, cuts[group][band].upper]
        bands[group][band : band + 1] = halves
        cuts[group][band : band + 1] = [_best_cut(half, chance, importance) for half in halves]
    return bands


def _best_cut(rows: Ints, chance: Floats, importance: Floats) -> _Cut:
    """`rows` are sorted by chance. Equal chances are never parted, so the order of loading does not matter."""
    places = np.flatnonzero(np.diff(chance[rows]) > 0) + 1
    places = places[(places >= SMALLEST_BAND) & (places <= len(rows) - SMALLEST_BAND)]
    if not places.size:
        return _Cut(0.0, rows, rows)
    sums = np.cumsum([np.ones(len(rows)), chance[rows], importance[rows]], axis=1)
    below, whole = sums[:, places - 1], sums[:, -1:]
    gains = (_cost(whole) - _cost(below) - _cost(whole - below)).round(9)
    best = int(gains.argmax())
    return _Cut(float(gains[best]), rows[: places[best]], rows[places[best] :])


def _cost(sums: Floats) -> Floats:
    size, correct, importance = sums
    cost: Floats = np.sqrt(np.maximum(importance * correct * (size - correct) / size, 0))
    return cost
