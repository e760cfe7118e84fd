"""The concepts of some correspondences, as people see them."""

from collections.abc import Collection

from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.model import Concept, Correspondence
from ontoeval_rdf.store.concepts import describe


def concepts_of(
    evaluation: Evaluation,
    correspondences: Collection[Correspondence],
    *,
    language: str | None = None,
    narrower: bool = False,
) -> dict[Correspondence, tuple[Concept, Concept]]:
    """The source and the target of each, in `language` or else the evaluation's."""
    source, target = (each.graph if each else None for each in evaluation.thesauri())

    def side(iris: list[str], own: str | None, other: str | None) -> dict[str, Concept]:
        found = describe(evaluation.store, own, iris, language or evaluation.language, narrower=narrower)
        # A sample drawn before `use` turned the evaluation has its concepts on the other side.
        unknown = [iri for iri, concept in found.items() if not concept.label]
        elsewhere = describe(
            evaluation.store, other, unknown, language or evaluation.language, narrower=narrower
        )
        return found | {iri: concept for iri, concept in elsewhere.items() if concept.label}

    sources = side([each.source for each in correspondences], source, target)
    targets = side([each.target for each in correspondences], target, source)
    return {each: (sources[each.source], targets[each.target]) for each in correspondences}
