"""Five simple matchers, each with faults of its own. They see the thesauri, and never the reference."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ontoeval_rdf.example.thesauri import Entry, Example
from ontoeval_rdf.model import Correspondence
from ontoeval_rdf.vocab import EXACT_MATCH

#: A row for each concept of farm and a column for each concept of food.
Scores = NDArray[np.float64]
Features = Callable[[Entry], Iterable[str]]


def run_matchers(example: Example) -> dict[str, dict[Correspondence, float]]:
    """Each matcher's correspondences with their confidences."""
    farm, food = list(example.farm.values()), list(example.food.values())

    def alike(features: Features) -> Scores:
        return _cosine([set(features(entry)) for entry in farm], [set(features(entry)) for entry in food])

    names, letters, words = alike(_names), alike(_letters), alike(_words)
    wording = np.maximum(alike(_all_letters), 0.9 * (names > 0))
    chosen = {
        # Any label in common, plurals aside: falls for every false friend.
        "Synonyms": names,
        # The nearest spelling from either side, however far: finds "sulphur", and takes "nitrates" for "nitrites".
        "Spelling": _best_of_either_side(letters, least=0.3),
        # Shared words: takes "milk fever" for "hay fever".
        "WordOverlap": np.where(words > 0.5, words, 0),
        # Similar labels under similar ancestors, each concept used once: careful.
        "Structure": _one_to_one(0.7 * wording + 0.3 * alike(_ancestry), least=0.45),
        # Everything said of a concept and its parent: finds renamed concepts, and confuses siblings.
        "Context": _best_of_either_side(alike(_surroundings), least=0.3),
    }
    return {
        name: {
            Correspondence(farm[row].iri, EXACT_MATCH, food[column].iri): round(float(scores[row, column]), 3)
            for row, column in np.argwhere(scores)
        }
        for name, scores in chosen.items()
    }


def _stems(text: str) -> list[str]:
    return [re.sub(r"(ies|e?s|[ey])$", "", word) or word for word in re.findall(r"\w+", text.lower())]


def _trigrams(text: str) -> list[str]:
    return [f" {text.lower()} "[start : start + 3] for start in range(len(text))]


def _names(entry: Entry) -> list[str]:
    return [" ".join(_stems(label)) for label in entry.labels]


def _words(entry: Entry) -> list[str]:
    return _stems(" ".join(entry.labels))


def _letters(entry: Entry) -> list[str]:
    return _trigrams(entry.labels[0])


def _all_letters(entry: Entry) -> list[str]:
    return _trigrams(" ".join(entry.labels))


def _ancestry(entry: Entry) -> list[str]:
    return [word for ancestor in entry.ancestors[:2] for word in _words(ancestor)]


def _surroundings(entry: Entry) -> list[str]:
    return [*_words(entry), *_stems(entry.definition), *(_words(entry.parent) if entry.parent else ())]


def _cosine(rows: Sequence[set[str]], columns: Sequence[set[str]]) -> Scores:
    """The cosine of each pair of feature sets, rounded so that every machine breaks ties alike."""
    counts = Counter(feature for features in columns for feature in features)
    shared = sorted(counts.keys() & set().union(*rows))
    place = {feature: index for index, feature in enumerate(shared)}

    def vectors(sets: Sequence[set[str]]) -> Scores:
        matrix = np.zeros((len(sets), len(shared)))
        for vector, features in zip(matrix, sets, strict=True):
            vector[[place[feature] for feature in features if feature in place]] = 1
        return matrix

    sizes = np.outer([len(features) for features in rows], [len(features) for features in columns])
    cosines: Scores = (vectors(rows) @ vectors(columns).T / np.sqrt(np.maximum(sizes, 1))).round(6)
    return cosines


def _best_of_either_side(scores: Scores, *, least: float) -> Scores:
    best = np.zeros(scores.shape, dtype=bool)
    best[np.arange(scores.shape[0]), scores.argmax(axis=1)] = True
    best[scores.argmax(axis=0), np.arange(scores.shape[1])] = True
    return np.where(best & (scores >= least), scores, 0)


def _one_to_one(scores: Scores, *, least: float) -> Scores:
    kept = np.zeros_like(scores)
    for row, column in sorted(np.argwhere(scores >= least).tolist(), key=lambda cell: -scores[*cell]):
        if not kept[row].any() and not kept[:, column].any():
            kept[row, column] = scores[row, column]
    return kept
