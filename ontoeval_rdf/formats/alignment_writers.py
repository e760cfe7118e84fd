"""Writing an alignment as SKOS mappings, Alignment XML, SSSOM or a table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.formats.alignment_xml import ALIGN
from ontoeval_rdf.formats.files import extension
from ontoeval_rdf.formats.iris import namespace_of
from ontoeval_rdf.formats.links import Basis, Link, SetDescription
from ontoeval_rdf.formats.mapping_rdf import MAPPING_PROPERTIES
from ontoeval_rdf.formats.rdf import write_rdf
from ontoeval_rdf.formats.relations import relation_name, relation_word
from ontoeval_rdf.formats.sssom import SEMAPV, SSSOM
from ontoeval_rdf.formats.sssom_writer import JUSTIFICATIONS, derived_set_iri, write_sssom_links
from ontoeval_rdf.formats.syntax import RDF_EXTENSIONS
from ontoeval_rdf.formats.tables import write_table
from ontoeval_rdf.formats.writing import writing
from ontoeval_rdf.vocab import BROAD_MATCH, DCTERMS, EXACT_MATCH, NARROW_MATCH, OE, OWL, PREFIXES, RDF, XSD

_SIGNS = {EXACT_MATCH: "=", BROAD_MATCH: "<", NARROW_MATCH: ">"}
_TYPE = NamedNode(RDF + "type")


def write_alignment(
    path: str | Path, links: Iterable[Link], about: SetDescription | None = None, *, rejected: bool = False
) -> None:
    """Write the links in the format that the extension names. `read_alignment` reads them back.

    .ttl, .nt, .jsonld and .skos.rdf are SKOS mappings; .rdf and .xml are Alignment XML; .tsv is SSSOM; .csv and
    .xlsx are tables. `rejected` links are the ones to delete: SSSOM writes them with `Not`, the others as they are.
    """
    about, links, kind = about or SetDescription(), list(links), extension(path)
    if kind in (".rdf", ".xml") and not str(path).lower().removesuffix(".gz").endswith(f".skos{kind}"):
        with writing(path) as file:
            file.writelines(part.encode() for part in _alignment_xml(links, about))
    elif kind in RDF_EXTENSIONS:
        write_rdf(path, _triples(links, about), PREFIXES | {"sssom": SSSOM, "semapv": SEMAPV})
    elif kind == ".tsv":
        write_sssom_links(path, links, about, negated=rejected)
    elif kind in (".csv", ".xlsx"):
        _write_table(path, links, about)
    else:
        raise InputError(
            "the extension chooses the format. Use .ttl, .nt, .jsonld or .skos.rdf for SKOS mappings, "
            ".rdf for Alignment XML, .sssom.tsv for SSSOM, or .csv or .xlsx.",
            path,
        )


def _write_table(path: str | Path, links: Sequence[Link], about: SetDescription) -> None:
    header = ["source", "source_label", "relation", "target", "target_label"]
    header += ["confidence", "basis", "estimated_precision", "judges", "comment"]
    label = about.labels.get
    rows = []
    for link in links:
        source, relation, target = link.correspondence
        grounds = (
            link.confidence,
            link.basis,
            link.estimated_precision,
            "; ".join(link.judges),
            link.comment,
        )
        rows.append((source, label(source), relation_name(relation), target, label(target), *grounds))
    write_table(path, header, rows)


def _alignment_xml(links: Sequence[Link], about: SetDescription) -> Iterator[str]:
    yield (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<rdf:RDF xmlns="{ALIGN}" xmlns:rdf="{RDF}"\n  xmlns:dcterms="{DCTERMS}" xmlns:oe="{OE}">\n'
        f"<Alignment{f' rdf:about={quoteattr(about.iri)}' if about.iri else ''}>\n"
        "  <xml>yes</xml>\n  <level>0</level>\n  <type>**</type>\n"
    )
    if about.license:
        yield f"  <dcterms:license rdf:resource={quoteattr(about.license)}/>\n"
    if links:
        for tag, ends in ("onto1", 0), ("onto2", 2):
            [(namespace, _)] = Counter(namespace_of(link.correspondence[ends]) for link in links).most_common(
                1
            )
            yield f"  <{tag}><Ontology rdf:about={quoteattr(namespace)}/></{tag}>\n"
    for link in links:
        source, relation, target = link.correspondence
        measure = 1.0 if link.confidence is None else link.confidence
        yield (
            "  <map>\n    <Cell>\n"
            f"      <entity1 rdf:resource={quoteattr(source)}/>\n"
            f"      <entity2 rdf:resource={quoteattr(target)}/>\n"
            f"      <relation>{escape(_SIGNS.get(relation) or relation_word(relation))}</relation>\n"
            f'      <measure rdf:datatype="{XSD}float">{measure}</measure>\n'
        )
        if link.basis:
            yield f"      <oe:basis>{link.basis}</oe:basis>\n"
        if (precision := link.estimated_precision) is not None:
            yield f'      <oe:estimatedPrecision rdf:datatype="{XSD}double">{precision}</oe:estimatedPrecision>\n'
        yield "    </Cell>\n  </map>\n"
    yield "</Alignment>\n</rdf:RDF>\n"


def _triples(links: Sequence[Link], about: SetDescription) -> Iterator[Triple]:
    """Plain mapping triples, ready to merge into a thesaurus; then SSSOM's axioms, if there is more to say."""
    for link in links:
        if link.correspondence.relation in MAPPING_PROPERTIES:
            yield Triple(*map(NamedNode, link.correspondence))
    annotated = any(map(_needs_axiom, links))
    if links and not (annotated or about.iri or about.license):
        return
    whole = NamedNode(about.iri or derived_set_iri(" ".join(link.correspondence.iri for link in links)))
    axioms = {BlankNode(f"link{number}"): link for number, link in enumerate(links, 1) if annotated}
    yield Triple(whole, _TYPE, NamedNode(SSSOM + "MappingSet"))
    if about.title:
        yield Triple(whole, NamedNode(DCTERMS + "title"), Literal(about.title))
    if about.license:
        yield Triple(whole, NamedNode(DCTERMS + "license"), NamedNode(about.license))
    yield from (Triple(whole, NamedNode(SSSOM + "mappings"), axiom) for axiom in axioms)
    for axiom, link in axioms.items():
        yield from (Triple(axiom, NamedNode(predicate), value) for predicate, value in _annotations(link))


def _needs_axiom(link: Link) -> bool:
    plain = link.basis in (None, Basis.JUDGED) and link.confidence in (None, 1)
    return not plain or link.correspondence.relation not in MAPPING_PROPERTIES


def _annotations(link: Link) -> Iterator[tuple[str, NamedNode | Literal]]:
    yield _TYPE.value, NamedNode(OWL + "Axiom")
    for part, iri in zip(("Source", "Property", "Target"), link.correspondence, strict=True):
        yield f"{OWL}annotated{part}", NamedNode(iri)
    yield SSSOM + "mapping_justification", NamedNode(SEMAPV + JUSTIFICATIONS[link.basis])
    if link.confidence is not None:
        yield SSSOM + "confidence", Literal(float(link.confidence))
    if link.basis:
        yield OE + "basis", Literal(link.basis.value)
    if link.estimated_precision is not None:
        yield OE + "estimatedPrecision", Literal(float(link.estimated_precision))
