"""What the two thesauri say about a correspondence: how alike its labels are, and whether its parents match."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from ontoeval_rdf.model import Correspondence, Label, ThesaurusIndex, local_name, normal_label
from ontoeval_rdf.stats.arrays import Floats

_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
#: A local name that is a code (c_330, NCI_C12345, a UUID) and says nothing about the concept.
_CODE = re.compile(r"\d{3}|^[^\W\d]{0,3}[\W_]?\d+$")


class _Names(NamedTuple):
    """A concept's labels, each as its sorted words."""

    preferred: frozenset[str]
    every: frozenset[str]


def built_in_predictors(
    correspondences: Sequence[Correspondence], source: ThesaurusIndex | None, target: ThesaurusIndex | None
) -> Floats:
    """[N, 3] Label equality, string similarity and matched parents, from 0 to 1; NaN where unknown."""
    left = {iri: _names(iri, source) for iri in {each.source for each in correspondences}}
    right = {iri: _names(iri, target) for iri in {each.target for each in correspondences}}
    values = np.full((len(correspondences), 3), np.nan)
    if correspondences:
        values[:, :2] = [_likeness(left[each.source], right[each.target]) for each in correspondences]
    if source and target:
        values[:, 2] = _matched_parents(correspondences, source, target)
    return values


def _names(iri: str, thesaurus: ThesaurusIndex | None) -> _Names:
    labels = thesaurus.labels.get(iri) if thesaurus else None
    if not labels:
        name = unquote(local_name(iri))
        labels = [] if _CODE.search(name) else [Label(_CAMEL_HUMP.sub(" ", name), "", True)]
    keys = [(" ".join(sorted(_WORD.findall(normal_label(label.text)))), label.preferred) for label in labels]
    return _Names(
        frozenset(key for key, preferred in keys if key and preferred), frozenset(k for k, _ in keys if k)
    )


def _likeness(left: _Names, right: _Names) -> tuple[float, float]:
    if not left.every or not right.every:
        return np.nan, np.nan
    if not left.preferred.isdisjoint(right.preferred):
        return 1.0, 1.0
    if not left.every.isdisjoint(right.every):
        return 0.5, 1.0
    ours, theirs = [set(name.split()) for name in left.every], [set(name.split()) for name in right.every]
    return 0.0, max(2 * len(a & b) / (len(a) + len(b)) for a in ours for b in theirs)


def _matched_parents(
    correspondences: Sequence[Correspondence], source: ThesaurusIndex, target: ThesaurusIndex
) -> list[float]:
    partners = defaultdict(set)
    for each in correspondences:
        partners[each.source].add(each.target)
    values = []
    for each in correspondences:
        ours, theirs = source.broader.get(each.source), target.broader.get(each.target)
        matched = (
            ours and theirs and any(not partners.get(parent, set()).isdisjoint(theirs) for parent in ours)
        )
        values.append(float(bool(matched)) if ours and theirs else np.nan)
    return values
