"""Publishing an evaluation's work: its judgements, the links to accept and the links to delete."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from ontoeval_rdf.errors import InputError, UsageError
from ontoeval_rdf.evaluation.alignments.concepts import concepts_of
from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.publishing.curated_links import Addition, Curation
from ontoeval_rdf.evaluation.publishing.published_rdf import published_triples
from ontoeval_rdf.evaluation.state import digest
from ontoeval_rdf.formats.alignment_writers import write_alignment
from ontoeval_rdf.formats.files import extension
from ontoeval_rdf.formats.iris import is_iri
from ontoeval_rdf.formats.judgement_writers import write_judgements
from ontoeval_rdf.formats.links import Link, SetDescription
from ontoeval_rdf.formats.rdf import write_rdf
from ontoeval_rdf.formats.syntax import RDF_EXTENSIONS
from ontoeval_rdf.model import Correspondence, Judgement, Role
from ontoeval_rdf.store.records import instance

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ExportedLinks:
    """How many links rest on a verdict, and what was added to them without one."""

    judged: int
    additions: tuple[Addition, ...] = ()

    @property
    def total(self) -> int:
        return self.judged + sum(len(each.correspondences) for each in self.additions)


def export_judgements(
    evaluation: Evaluation,
    file: str | Path,
    *,
    pool_only: bool = False,
    pseudonymise: bool = False,
    base: str | None = None,
    license: str | None = None,
) -> int:
    """Write the judgements that are not retracted, and say how many. The extension chooses the format.

    RDF also has their provenance and the sampling design. SSSOM (.tsv), which cannot say that one row supersedes
    another, has each judge's latest only. `pool_only` leaves out the store's judgements of other correspondences.
    """
    base, license = _checked_base(base), _checked_iri(license, "license")
    curation, kind = Curation(evaluation), extension(file)
    judged = [each for each in curation.judged if each in curation.pool or not pool_only]
    select = curation.verdicts.latest if kind == ".tsv" else curation.verdicts.history
    judgements = [judgement for each in judged for judgement in select(each)]
    if not judgements:
        raise UsageError(
            "there is no judgement to export. Add some with `load judgements` or `judge reference`."
        )
    if pseudonymise:
        names = _pseudonyms(curation)
        judgements = [_pseudonymised(each, names) for each in judgements]
    if kind in RDF_EXTENSIONS:
        triples = published_triples(
            curation, judgements, base=base, license=license, name_batches=not pseudonymise
        )
        write_rdf(file, triples)
    else:
        write_judgements(file, judgements, _description(evaluation, "judgements", judged, base, license))
    return len(judgements)


def export_accepted(
    evaluation: Evaluation,
    file: str | Path,
    *,
    rule: bool = False,
    consensus: int | None = None,
    pseudonymise: bool = False,
    base: str | None = None,
    license: str | None = None,
) -> ExportedLinks:
    """Write the links that were judged correct, with the judges' better relations applied.

    `rule` adds the unjudged links that the rule accepts, and `consensus` those that at least so many alignments
    propose. Each added link is marked with its basis and the estimated precision of its kind.
    """
    base, license = _checked_base(base), _checked_iri(license, "license")
    curation = Curation(evaluation)
    judged = curation.accepted()
    additions = curation.additions(judged, rule=rule, consensus=consensus)
    for each in additions:
        if each.correspondences and each.precision is None:
            log.warning(
                f"warning: the precision of the links added by {each.basis} is not known. "
                "Judge a sample that audits them: `sample`, without --trust-rule."
            )
    links = [
        *_attributed(curation, judged, pseudonymise),
        *(link for each in additions for link in each.links()),
    ]
    about = _description(evaluation, "accepted", [link.correspondence for link in links], base, license)
    write_alignment(file, links, about)
    return ExportedLinks(len(judged), tuple(additions))


def export_rejected(
    evaluation: Evaluation,
    file: str | Path,
    *,
    pseudonymise: bool = False,
    base: str | None = None,
    license: str | None = None,
) -> ExportedLinks:
    """Write the links that were judged incorrect: the ones to delete. SSSOM marks them with `Not`."""
    base, license = _checked_base(base), _checked_iri(license, "license")
    curation = Curation(evaluation)
    links = _attributed(curation, curation.rejected(), pseudonymise)
    about = _description(evaluation, "rejected", [link.correspondence for link in links], base, license)
    write_alignment(file, links, about, rejected=True)
    return ExportedLinks(len(links))


def _description(
    evaluation: Evaluation, what: str, correspondences: Collection[Correspondence], base: str, license: str
) -> SetDescription:
    pairs = concepts_of(evaluation, correspondences).values()
    return SetDescription(
        title=f"Evaluation {evaluation.name}: {what if what == 'judgements' else f'{what} links'}",
        iri=base and f"{base}{what}/{quote(evaluation.name, safe='')}",
        license=license,
        labels={concept.iri: concept.label for pair in pairs for concept in pair},
    )


def _pseudonyms(curation: Curation) -> dict[str | None, str]:
    """Numbered in order of each person's first judgement, so that all exports agree. A reference keeps its name."""
    everything = (judgement for each in curation.judged for judgement in curation.verdicts.history(each))
    in_order = sorted(everything, key=lambda each: (each.time, each.iri))
    people = dict.fromkeys(each.judge for each in in_order if each.role != Role.REFERENCE)
    return {name: f"judge-{number}" for number, name in enumerate(people, 1)}


def _pseudonymised(judgement: Judgement, names: Mapping[str | None, str]) -> Judgement:
    if judgement.judge not in names:
        return judgement
    renamed = replace(judgement, judge=names[judgement.judge], iri=None)
    # An IRI that was derived from the name would let anyone test a guess at it.
    return replace(renamed, iri=instance("judgement", digest(renamed)).value)


def _attributed(curation: Curation, links: Iterable[Link], pseudonymise: bool) -> Sequence[Link]:
    names = _pseudonyms(curation) if pseudonymise else {}
    return [
        replace(link, judges=tuple(sorted(names.get(name, name) for name in link.judges))) for link in links
    ]


def _checked_base(base: str | None) -> str:
    iri = _checked_iri(base, "base")
    return iri if not iri or iri.endswith(("/", "#", ":")) else f"{iri}/"


def _checked_iri(text: str | None, option: str) -> str:
    examples = {
        "base": "https://example.org/evaluations/",
        "license": "https://creativecommons.org/licenses/by/4.0/",
    }
    if text and not is_iri(text):
        raise InputError(f'the {option} "{text}" is not a full IRI. Write it like {examples[option]}')
    return text or ""
