"""Correspondences that were judged incorrect, by system."""

from collections.abc import Sequence
from textwrap import shorten

from ontoeval_rdf.evaluation.results import ErrorExample, SystemResult
from ontoeval_rdf.formats.relations import relation_name
from ontoeval_rdf.model import Concept, local_name
from ontoeval_rdf.report import numbers
from ontoeval_rdf.report.document import Aside, Block, Details, Link, Paragraph, Section, Strong, Table, Text

#: With more systems than this, each one's examples are folded.
_MOST_UNFOLDED = 6
_LONGEST_DEFINITION = 100


def mistakes_section(systems: Sequence[SystemResult]) -> Section | None:
    erring = [system for system in systems if system.errors]
    if not erring:
        return None
    introduction = (
        "These were judged incorrect. They show the kinds of mistake that a system makes, "
        "not how common each kind is."
    )
    if clean := [
        system.name for system in systems if not system.errors and 0 < system.judged == system.judged_correct
    ]:
        introduction += f" No verdict went against {numbers.listed(clean)}."
    parts = [
        _examples(system, folded=len(erring) > _MOST_UNFOLDED, alone=len(systems) == 1) for system in erring
    ]
    return Section("Examples of errors", [Paragraph(introduction), *parts])


def _examples(system: SystemResult, *, folded: bool, alone: bool) -> Block:
    # A mistake that few systems share says most about this one, and one without labels says least.
    errors = sorted(
        system.errors, key=lambda error: (not (error.source.label and error.target.label), error.votes)
    )
    rows = [
        (
            _concept(error.source),
            relation_name(error.correspondence.relation),
            _concept(error.target),
            _remarks(error, alone),
        )
        for error in errors
    ]
    columns = 4 if any(row[3] for row in rows) else 3
    header = ["Source", "Relation", "Target", "Remarks"][:columns]
    table = Table(header, [row[:columns] for row in rows], align="l" * columns)
    if alone:
        return table
    if not folded:
        return Section(system.name, [table])
    first = errors[0]
    return Details(
        (Strong(system.name), Aside(f"such as “{_label(first.source)}” with “{_label(first.target)}”")),
        [table],
    )


def _label(concept: Concept) -> str:
    return concept.label or local_name(concept.iri) or concept.iri


def _concept(concept: Concept) -> Text:
    link = Link(_label(concept), concept.iri)
    place = f"In {' › '.join(concept.path[-2:])}. " if concept.path else ""
    context = (place + shorten(concept.definition, _LONGEST_DEFINITION, placeholder="…")).strip()
    return (link, Aside(context)) if context else link


def _remarks(error: ErrorExample, alone: bool) -> Text:
    shared = "only this system" if error.votes == 1 else f"found by {error.votes} systems"
    better = f"should be {relation_name(error.better_relation)}" if error.better_relation else ""
    said = "; ".join(filter(None, ["" if alone else shared, better]))
    return (said, Aside(error.comment)) if error.comment else said
