"""A few of each system's errors, to show what the figures mean."""

import numpy as np

from ontoeval_rdf.evaluation.alignments.concepts import concepts_of
from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.precision.assessment import Assessment
from ontoeval_rdf.evaluation.results import ErrorExample
from ontoeval_rdf.stats.arrays import INCORRECT

EXAMPLES_PER_SYSTEM = 5


def error_examples(evaluation: Evaluation, assessment: Assessment) -> list[tuple[ErrorExample, ...]]:
    """For each system. They are taken in the order of a hash, so that nobody has picked them."""
    frame = assessment.frame
    wrong = np.flatnonzero(assessment.codes == INCORRECT)
    wrong = wrong[np.argsort(assessment.snapshot.fingerprints[wrong])]
    chosen = [wrong[found[wrong]][:EXAMPLES_PER_SYSTEM].tolist() for found in frame.pool.found.T]
    concepts = concepts_of(evaluation, {frame.correspondences[row] for rows in chosen for row in rows})

    def example(row: int) -> ErrorExample:
        correspondence = frame.correspondences[row]
        judgements = assessment.verdicts.carrying(correspondence)[::-1]
        return ErrorExample(
            correspondence,
            *concepts[correspondence],
            stratum=frame.strata[frame.pool.stratum[row]].name,
            votes=int(frame.pool.found[row].sum()),
            better_relation=next((each.better_relation for each in judgements if each.better_relation), None),
            comment=next((each.comment for each in judgements if each.comment), ""),
        )

    return [tuple(map(example, rows)) for rows in chosen]
