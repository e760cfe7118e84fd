"""Writing links and judgements as SSSOM tables."""

import json
import re
import string
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path

from ontoeval_rdf.formats.iris import namespace_of
from ontoeval_rdf.formats.links import UNSPECIFIED_LICENSE, Basis, Link, SetDescription
from ontoeval_rdf.formats.sssom import BUILT_IN_PREFIXES
from ontoeval_rdf.formats.tables import Value, table_text
from ontoeval_rdf.formats.writing import write_text
from ontoeval_rdf.model import Correspondence, Judgement, Role, Verdict
from ontoeval_rdf.vocab import INSTANCES, PREFIXES

_Row = dict[str, Value]

#: The columns that may be written, in the standard's order, and then our own.
_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label"),
    *("mapping_justification", "author_id", "author_label", "reviewer_id", "reviewer_label", "mapping_date"),
    *("confidence", "reviewer_agreement", "comment"),
    *("basis", "estimated_precision", "verdict", "better_relation", "judge_role", "judged_at"),
)
_ALWAYS = ("subject_id", "predicate_id", "object_id", "mapping_justification")
#: Our own columns, each with its property and its type.
_EXTENSIONS = {
    "basis": ("oe:basis", "xsd:string"),
    "estimated_precision": ("oe:estimatedPrecision", "xsd:double"),
    "verdict": ("oe:verdict", "xsd:string"),
    "better_relation": ("oe:betterRelation", "linkml:Uriorcurie"),
    "judge_role": ("oe:role", "xsd:string"),
    "judged_at": ("prov:generatedAtTime", "xsd:dateTime"),
}
JUSTIFICATIONS = {
    Basis.JUDGED: "ManualMappingCuration",
    Basis.RULE: "CompositeMatching",
    Basis.CONSENSUS: "CompositeMatching",
    None: "UnspecifiedMatching",
}
_KNOWN_PREFIXES = (
    PREFIXES | BUILT_IN_PREFIXES | {"orcid": "https://orcid.org/", "linkml": "https://w3id.org/linkml/"}
)
_ORCID = re.compile(r"orcid:\d{4}-\d{4}-\d{4}-\d{3}[\dX]")


def write_sssom_links(
    path: str | Path, links: Sequence[Link], about: SetDescription, *, negated: bool
) -> None:
    """Write the links; if `negated`, as links that do not hold."""
    curies = _Curies()
    rows = [
        {
            **_mapping(link.correspondence, about.labels, curies),
            **_agents("author", link.judges, curies),
            "predicate_modifier": "Not" if negated else "",
            "mapping_justification": curies.used(f"semapv:{JUSTIFICATIONS[link.basis]}"),
            # The standard allows no other confidence, and a rescaled one would be made up.
            "confidence": link.confidence
            if link.confidence is not None and 0 <= link.confidence <= 1
            else None,
            "comment": link.comment,
            "basis": link.basis,
            "estimated_precision": link.estimated_precision,
        }
        for link in links
    ]
    _write(path, rows, about, curies)


def write_sssom_judgements(path: str | Path, judgements: Iterable[Judgement], about: SetDescription) -> None:
    """Write one row for each judgement: incorrect as `Not`, unsure as a reviewer's agreement of 0."""
    curies = _Curies()
    rows = []
    for each in judgements:
        unsure = each.verdict == Verdict.UNSURE
        justification = JUSTIFICATIONS[None if each.role == Role.REFERENCE else Basis.JUDGED]
        rows.append(
            {
                **_mapping(each.correspondence, about.labels, curies),
                # The standard allows an agreement only from a reviewer.
                **_agents("reviewer" if unsure else "author", [each.judge] if each.judge else [], curies),
                "reviewer_agreement": 0.0 if unsure and each.judge else None,
                "predicate_modifier": "Not" if each.verdict == Verdict.INCORRECT else "",
                "mapping_justification": curies.used(f"semapv:{justification}"),
                "mapping_date": each.time.date().isoformat() if each.time else "",
                "comment": each.comment,
                "verdict": each.verdict,
                "better_relation": curies.of(each.better_relation) if each.better_relation else "",
                "judge_role": each.role,
                "judged_at": each.time.isoformat() if each.time else "",
            }
        )
    _write(path, rows, about, curies)


def derived_set_iri(content: str) -> str:
    """An IRI that is the same for the same content."""
    return f"{INSTANCES}set:{blake2b(content.encode(), digest_size=12).hexdigest()}"


class _Curies:
    """Abbreviates IRIs, inventing a prefix for each namespace that has no usual one."""

    def __init__(self) -> None:
        self.prefixes: dict[str, str] = {}
        self._by_namespace = {namespace: prefix for prefix, namespace in _KNOWN_PREFIXES.items()}
        self._invented = 0

    def of(self, iri: str) -> str:
        # sssom-py drops a row whose CURIE is not ASCII, so any other letters go into the namespace.
        namespace = max(namespace_of(iri), iri.rstrip(string.printable), key=len)
        if namespace not in self._by_namespace:
            self._invented += 1
            self._by_namespace[namespace] = f"ns{self._invented}"
        self.prefixes[self._by_namespace[namespace]] = namespace
        return f"{self._by_namespace[namespace]}:{iri.removeprefix(namespace)}"

    def used(self, curie: str) -> str:
        """Declare the usual prefix that this CURIE has."""
        prefix = curie.partition(":")[0]
        self.prefixes[prefix] = _KNOWN_PREFIXES[prefix]
        return curie


def _mapping(correspondence: Correspondence, labels: Mapping[str, str], curies: _Curies) -> _Row:
    source, relation, target = correspondence
    return {
        "subject_id": curies.of(source),
        "subject_label": " ".join(labels.get(source, "").split()),
        "predicate_id": curies.of(relation),
        "object_id": curies.of(target),
        "object_label": " ".join(labels.get(target, "").split()),
    }


def _agents(kind: str, names: Sequence[str], curies: _Curies) -> _Row:
    if names and all(_ORCID.fullmatch(each) for name in names for each in name.split("|")):
        return {f"{kind}_id": curies.used("|".join(names))}
    return {f"{kind}_label": "|".join(names)}


def _write(path: str | Path, rows: Sequence[_Row], about: SetDescription, curies: _Curies) -> None:
    columns = [
        name for name in _COLUMNS if name in _ALWAYS or any(row.get(name) not in ("", None) for row in rows)
    ]
    table = table_text(
        columns, ([row.get(name) for name in columns] for row in rows), separator="\t", newline="\n"
    )
    definitions = []
    for name in filter(_EXTENSIONS.__contains__, columns):
        meaning, hint = map(curies.used, _EXTENSIONS[name])
        definitions += [f"  - slot_name: {name}", f"    property: {meaning}", f"    type_hint: {hint}"]
    curies.used("skos:")  # An empty curie_map is not valid.
    header = [
        *(['sssom_version: "1.1"'] if "reviewer_agreement" in columns else []),
        "curie_map:",
        *(f"  {prefix}: {_yaml(namespace)}" for prefix, namespace in sorted(curies.prefixes.items())),
        f"mapping_set_id: {_yaml(about.iri or derived_set_iri(table))}",
        *([f"mapping_set_title: {_yaml(about.title)}"] if about.title else []),
        f"license: {_yaml(about.license or UNSPECIFIED_LICENSE)}",
        *(["extension_definitions:", *definitions] if definitions else []),
    ]
    write_text(path, "".join(f"#{line}\n" for line in header) + table)


def _yaml(text: str) -> str:
    """A quoted YAML string on one line."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)
