"""Agreement between judges."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence


def krippendorff_alpha(units: Iterable[Sequence[Hashable]]) -> float | None:
    """Nominal alpha, from the values given to each unit (Krippendorff 2011).

    α = 1 − (n − 1) Σ_u (m_u² − Σ_c n_uc²)/(m_u − 1) / (n² − Σ_c n_c²), over the units with m_u ≥ 2 values.
    None where all values are the same, since chance then explains everything.
    """
    counted = [Counter(values) for values in units if len(values) > 1]
    overall: Counter[Hashable] = sum(counted, Counter())
    if not (expected := _unlike_pairs(overall)):
        return None
    observed = sum(_unlike_pairs(unit) / (unit.total() - 1) for unit in counted)
    return 1 - (overall.total() - 1) * observed / expected


def _unlike_pairs(counts: Counter[Hashable]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())
