"""Reading verdicts from a filled sheet, SSSOM or RDF."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.formats.alignment_tables import expanded_curie
from ontoeval_rdf.formats.alignment_xml import is_alignment_xml
from ontoeval_rdf.formats.cells import REPAIRED
from ontoeval_rdf.formats.dates import parse_time
from ontoeval_rdf.formats.files import Content, opened
from ontoeval_rdf.formats.grids import grids_of
from ontoeval_rdf.formats.iris import repaired_iri
from ontoeval_rdf.formats.judgement_rdf import judgement_records
from ontoeval_rdf.formats.mapping_rdf import RdfMappings
from ontoeval_rdf.formats.notes import Notes
from ontoeval_rdf.formats.rdf import quads_of
from ontoeval_rdf.formats.relations import SKOS_NAMES, known_relation
from ontoeval_rdf.formats.sssom import Record, sssom_records
from ontoeval_rdf.formats.syntax import rdf_syntax
from ontoeval_rdf.formats.tables import Table, find_table, missing_columns, quoted
from ontoeval_rdf.formats.verdicts import parse_verdict
from ontoeval_rdf.model import Correspondence, Judgement, Role, Verdict

_REQUIRED = ("source", "relation", "target", "verdict")
_OPTIONAL = ("better_relation", "comment", "judge", "judge_role", "judged_at")
_ALIASES = {
    "source": ["source_iri", "source_uri"],
    "target": ["target_iri", "target_uri"],
    "verdict": ["verdicts", "judgement", "judgment"],
    "comment": ["comments"],
}
_NO_RELATION = {"", "-", "–", "none", "n/a", "na"}
_NO_VERDICTS = "To let an alignment judge the sample, use `judge reference`."


@dataclass(frozen=True)
class JudgementFile:
    """The judgements in the file's order, and what was merged or left out. A judge is None where none is named."""

    judgements: Sequence[Judgement]
    notes: tuple[str, ...] = ()


def read_judgements(path: str | Path) -> JudgementFile:
    """The verdicts in a sheet (CSV, TSV, xlsx), in SSSOM or in RDF. Any fault refuses the whole file."""
    notes = Notes()
    with opened(path) as content:
        reader = _table_records if rdf_syntax(content) is None else _rdf_records
        records = list(reader(content, path, notes))
    return JudgementFile(_distinct(records, notes), notes.lines())


def _table_records(content: Content, path: str | Path, notes: Notes) -> Iterable[Record]:
    grids = grids_of(content)
    if table := find_table(grids, _REQUIRED, _OPTIONAL, aliases=_ALIASES):
        return _sheet_records(table, notes)
    records = sssom_records(grids, path)
    if records is None:
        raise missing_columns(grids, _REQUIRED, aliases=_ALIASES)
    return _with_verdicts(records, notes)


def _rdf_records(content: Content, _: str | Path, notes: Notes) -> Iterable[Record]:
    if is_alignment_xml(content):
        raise InputError(f"is an alignment, which holds no verdicts. {_NO_VERDICTS}", content.name)
    quads = list(quads_of(content))
    ours = judgement_records(quads, content.name, notes)
    if ours is not None:
        return ours
    if records := RdfMappings(quads, content.name).records():
        return _with_verdicts(records, notes)
    raise InputError(f"holds no oe:Judgement and no SSSOM mapping. {_NO_VERDICTS}", content.name)


def _sheet_records(table: Table, notes: Notes) -> Iterator[Record]:
    remarked = []
    for row in table:
        if row["verdict"]:
            ends = {"subject_id": expanded_curie(row["source"]), "object_id": expanded_curie(row["target"])}
            yield Record({**row.cells, **ends, "predicate_id": row["relation"]}, row.grid.file, row.place)
        elif row["better_relation"] or row["comment"]:
            remarked.append(row.place)
        elif row["source"] or row["target"]:
            notes.count("row{s} not judged yet")
    cause = (
        "row{s} with a better relation or a comment but no verdict left out; add the verdict and load again"
    )
    notes.count(cause, "; ".join(remarked[:20]), times=len(remarked))


def _with_verdicts(records: Iterable[Record], notes: Notes) -> Iterator[Record]:
    """SSSOM's records with the verdict, the judge and the time that they imply."""
    for record in records:
        if not record.links_two_entities(notes):
            continue
        if not record["basis"].lower().endswith("judged") and record["basis"]:
            notes.count(
                "link{s} that a rule or a consensus accepted left out, as nobody's verdict", record.place
            )
            continue
        judge = (
            record["reviewer_id"] or record["reviewer_label"] or record["author_id"] or record["author_label"]
        )
        justification = record["mapping_justification"].lower()
        if not judge and not any(word in justification for word in ("manual", "human", "review")):
            notes.count("row{s} with no sign of a person's review taken as judged all the same", record.place)
        time = record["judged_at"] or record["review_date"] or record["mapping_date"]
        implied = {"verdict": _implied_verdict(record), "judge": judge, "judged_at": time}
        yield Record({**record.slots, **implied}, record.file, record.place)


def _implied_verdict(record: Record) -> str:
    """`Not` denies the link, a reviewer who disagrees turns the record round, and agreement 0 is doubt."""
    if record.real("reviewer_agreement") == 0:
        return Verdict.UNSURE
    implied = Verdict.INCORRECT if record.negated != record.disputed else Verdict.CORRECT
    if record.negated and record["verdict"].lower() == Verdict.CORRECT:
        raise record.error("the verdict is correct, but predicate_modifier is Not. Make the two agree.")
    return record["verdict"] or implied


def _distinct(records: Iterable[Record], notes: Notes) -> list[Judgement]:
    judgements: dict[Judgement, None] = {}
    earlier: dict[object, tuple[Verdict, str]] = {}
    for record in records:
        try:
            judgement = _judgement(record, notes)
        except InputError as error:
            raise record.error(error.problem) from None
        occasion = (judgement.correspondence, judgement.judge, judgement.role, judgement.time)
        verdict, place = earlier.setdefault(occasion, (judgement.verdict, record.place))
        if verdict != judgement.verdict:
            raise record.error(
                f"this is {judgement.verdict}, but {place} has the same correspondence as {verdict}. "
                "Keep one of the two, or name a different judge for each."
            )
        if judgement in judgements:
            notes.count("repeated verdict{s} merged", record.place)
        judgements[judgement] = None
    return list(judgements)


def _judgement(record: Record, notes: Notes) -> Judgement:
    source, target = _iri(record, "subject_id", "source", notes), _iri(record, "object_id", "target", notes)
    better = record["better_relation"]
    return Judgement(
        Correspondence(source, _relation(record["predicate_id"]), target),
        parse_verdict(record["verdict"]),
        judge=record["judge"] or None,
        better_relation=None if better.lower() in _NO_RELATION else _relation(better),
        comment=record["comment"].replace("\r\n", "\n"),
        role=_role(record["judge_role"]),
        time=parse_time(record["judged_at"]) if record["judged_at"] else None,
    )


def _iri(record: Record, slot: str, side: str, notes: Notes) -> str:
    iri = repaired_iri(record[slot])
    if iri is None:
        raise InputError(f"the {side} {quoted(record[slot])} is not a full IRI. Put back the concept's IRI.")
    if iri not in record[slot]:
        notes.count(REPAIRED, record.place)
    return iri


def _relation(text: str) -> str:
    relation = known_relation(text)
    if relation is None:
        raise InputError(f"{quoted(text)} is not a relation. Use one of {', '.join(SKOS_NAMES)}.")
    return relation


def _role(text: str) -> Role:
    try:
        return Role(text.lower() or Role.PERSON)
    except ValueError:
        raise InputError(f"{quoted(text)} is not a judge_role. Use one of {', '.join(Role)}.") from None
