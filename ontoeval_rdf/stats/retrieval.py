"""How well a list of retrieved documents serves one information need. The definitions are trec_eval's."""

from collections.abc import Mapping, Sequence, Set


def ranking(scores: Mapping[str, float]) -> list[str]:
    """Documents by falling score, and by falling identifier where scores tie, as trec_eval orders them.

    >>> ranking({"a": 1.0, "b": 1.0, "c": 0.5})
    ['b', 'a', 'c']
    """
    return sorted(scores, key=lambda document: (scores[document], document), reverse=True)


def f_score(retrieved: Sequence[str], relevant: Set[str]) -> float:
    """The harmonic mean of precision and recall over all that was retrieved (`set_F`); 0 with no hit.

    >>> f_score(["a", "b", "c"], {"a"})
    0.5
    """
    hits = sum(document in relevant for document in retrieved)
    return 2 * hits / (len(retrieved) + len(relevant)) if hits else 0.0


def reciprocal_rank(retrieved: Sequence[str], relevant: Set[str]) -> float:
    """One over the rank of the first relevant document (`recip_rank`); 0 where none was retrieved.

    >>> reciprocal_rank(["a", "b", "c", "d"], {"d"})
    0.25
    """
    return next((1 / rank for rank, document in enumerate(retrieved, 1) if document in relevant), 0.0)
