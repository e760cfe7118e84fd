"""Judgements as linked data: with their provenance, and the design of the sample that they come from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from pyoxigraph import NamedNode, Triple

from ontoeval_rdf.evaluation.alignments.pool import read_alignments
from ontoeval_rdf.evaluation.alignments.rewrites import rewritten
from ontoeval_rdf.evaluation.judgements.batches import batches
from ontoeval_rdf.evaluation.publishing.curated_links import Curation
from ontoeval_rdf.evaluation.sample.snapshot_storage import read_snapshot
from ontoeval_rdf.evaluation.state import part_iri
from ontoeval_rdf.evaluation.state_rdf import state_quads
from ontoeval_rdf.evaluation.strata.membership import read_membership
from ontoeval_rdf.formats.judgement_rdf import VERDICT_IRIS
from ontoeval_rdf.formats.judgement_writers import correspondence_triples, self_contained_triples
from ontoeval_rdf.formats.relations import OTHER_RELATIONS
from ontoeval_rdf.model import Correspondence, Judgement
from ontoeval_rdf.store.records import instance, term
from ontoeval_rdf.vocab import INSTANCES, OE

T = TypeVar("T")

#: The store's own bookkeeping, and the paths of files on the organiser's machine.
_PRIVATE = frozenset(map(term, ("oe:graph", "oe:poolGraph", "oe:frameGraph", "oe:digest", "dcterms:source")))


def published_triples(
    curation: Curation, judgements: Sequence[Judgement], *, base: str, license: str, name_batches: bool
) -> list[Triple]:
    """Each triple once, grouped by subject. With a `base`, what we name gets an IRI under it."""
    members = _sample_members(curation)
    triples = [
        *_evaluation(curation, license),
        *_design(curation, members),
        *_batches(curation, {each.batch for each in judgements}, named=name_batches),
        *self_contained_triples(judgements),
        *_correspondences(
            curation, sorted({*members.values(), *(each.correspondence for each in judgements)})
        ),
    ]
    by_subject: dict[object, list[Triple]] = {}
    for triple in dict.fromkeys(triples):
        published = Triple(_under(base, triple.subject), triple.predicate, _under(base, triple.object))
        by_subject.setdefault(triple.subject, []).append(published)
    return [triple for group in by_subject.values() for triple in group]


def _evaluation(curation: Curation, license: str) -> Iterator[Triple]:
    evaluation, state = curation.evaluation, curation.state
    superseded = {part_iri(evaluation.name, "Sample", str(each.version)) for each in state.samples[:-1]}
    for quad in state_quads(evaluation.name, evaluation.graph("state"), state):
        derived = str(quad.subject).startswith(f"<{INSTANCES}derived:")
        if quad.predicate not in _PRIVATE and quad.subject not in superseded and not derived:
            yield quad.triple
    if license:
        yield Triple(instance("evaluation", evaluation.name), term("dcterms:license"), NamedNode(license))


def _sample_members(curation: Curation) -> dict[object, Correspondence]:
    """Each member as the evaluation states it now, by the IRI that it had when it was drawn."""
    state = curation.state
    drawn = read_snapshot(curation.evaluation, state.sample, ()).members if state.sample else []
    return {NamedNode(each.iri): curation.oriented(rewritten(each, state.rewrites)) for each in drawn}


def _design(curation: Curation, members: dict[object, Correspondence]) -> Iterator[Triple]:
    sample = curation.state.sample
    for triple in sorted(curation.evaluation.store.triples(sample.graph), key=str) if sample else ():
        member = members.get(triple.subject)
        yield Triple(NamedNode(member.iri), triple.predicate, triple.object) if member else triple


def _batches(curation: Curation, used: set[str | None], *, named: bool) -> Iterator[Triple]:
    used = used | {rule.batch for rule in curation.state.rules}
    for batch in batches(curation.evaluation):
        if batch.iri in used:
            yield Triple(NamedNode(batch.iri), term("rdf:type"), term("prov:Activity"))
            # A batch is described by its file's name or its judge's.
            yield from (
                quad.triple for quad in batch.quads() if named or quad.predicate != term("rdfs:label")
            )


def _correspondences(curation: Curation, correspondences: Iterable[Correspondence]) -> Iterator[Triple]:
    evaluation, state = curation.evaluation, curation.state
    alignments = read_alignments(evaluation, state, curation.pool_by_iri)
    strata = read_membership(evaluation, state) if alignments else {}
    for each in correspondences:
        subject = NamedNode(each.iri)
        yield from correspondence_triples(each)
        for name in (name for name, proposed in alignments.items() if each in proposed):
            yield Triple(subject, term("oe:foundBy"), part_iri(evaluation.name, "Alignment", name))
        if stratum := strata.get(each.iri):
            yield Triple(subject, term("oe:stratum"), part_iri(evaluation.name, "Stratum", stratum))
        if verdict := curation.verdicts.effective(each):
            yield Triple(subject, term("oe:effectiveVerdict"), NamedNode(VERDICT_IRIS[verdict]))


def _under(base: str, node: T) -> T | NamedNode:
    if not base or not isinstance(node, NamedNode):
        return node
    if node.value.startswith((OE, OTHER_RELATIONS)) or not node.value.startswith(INSTANCES):
        return node
    return NamedNode(base + node.value.removeprefix(INSTANCES).replace(":", "/"))
