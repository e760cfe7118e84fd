"""Cells: bands of correspondences that deserve the same sampling rate, within each stratum."""

from typing import NamedTuple

import numpy as np

from ontoeval_rdf.stats.arrays import Bools, Floats, Ints

#: The most bands that one stratum is cut into.
MOST_BANDS = 8


class _Cut(NamedTuple):
    gain: float
    lower: Ints
    upper: Ints


def cut_into_bands(groups: list[Ints], variance: Floats, likely: Bools, cells: int) -> list[list[Ints]]:
    """Cut each group of rows into bands, at most `cells` in all, from surely wrong to surely right.

    `variance` is what a row adds to the error if it goes unjudged. Each cut is the one that most lowers
    Neyman's cost, Σ N_h σ_h (Cochran 1977, 5A.7). The sequence of cuts does not depend on `cells`, so the
    bands for a larger budget lie within those for a smaller one.
    """
    scale = np.where(likely, 1, -1) / variance
    bands = [[rows[np.argsort(scale[rows])]] for rows in groups]
    cuts = [[_best_cut(group[0], scale)] for group in bands]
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
        cuts[group][band : band + 1] = [_best_cut(half, scale) for half in halves]
    return bands


def _best_cut(rows: Ints, scale: Floats) -> _Cut:
    """`rows` are sorted by `scale`. Equals are never parted, so the order of loading does not matter."""
    places = np.flatnonzero(np.diff(scale[rows]) > 0) + 1
    if not places.size:
        return _Cut(0.0, rows, rows)
    sums = np.cumsum(1 / np.abs(scale[rows]))
    below, whole = sums[places - 1], sums[-1]
    cost = np.sqrt(places * below) + np.sqrt((len(rows) - places) * (whole - below))
    best = int(cost.argmin())
    return _Cut(float(np.sqrt(len(rows) * whole) - cost[best]), rows[: places[best]], rows[places[best] :])
