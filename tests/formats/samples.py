"""Small files and awkward values that the format tests share."""

from datetime import UTC, datetime

import pytest
from hypothesis import strategies as st

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.formats.iris import is_iri
from ontoeval_rdf.model import Correspondence, Judgement, Role, Verdict
from ontoeval_rdf.vocab import EXACT_MATCH, INVERSE_RELATION, OWL

A, B = "http://a.example/", "http://b.example/"
TURTLE = f"""@prefix a: <{A}> . @prefix b: <{B}> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix oe: <urn:ontoeval-rdf:vocab#> . @prefix prov: <http://www.w3.org/ns/prov#> .
"""
RDF_ROOT = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'xmlns:skos="http://www.w3.org/2004/02/skos/core#">'
)


def link(number, relation=EXACT_MATCH):
    return Correspondence(f"{A}{number}", relation, f"{B}{number}")


def saved(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def cell(number, body=""):
    ends = f'<entity1 rdf:resource="{A}{number}"/><entity2 rdf:resource="{B}{number}"/>'
    return f"<map><Cell>{ends}{body}</Cell></map>\n"


def alignment_xml(*cells, prolog=""):
    namespace = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
    return f'{prolog}{RDF_ROOT[:-1]} xmlns="{namespace}"><Alignment>\n{"".join(cells)}</Alignment></rdf:RDF>'


def refusal(reader, path):
    with pytest.raises(InputError) as caught:
        reader(path)
    assert path.name in str(caught.value)
    return str(caught.value)


_PIECES = [
    "=",
    "+",
    "-",
    "@",
    "'",
    '"',
    ",",
    ";",
    "\t",
    "\n",
    "|",
    "#",
    "<",
    "&",
    "\\",
    " ",
    "é",
    "玉米",
    "🌽",
    "x",
    "1",
]
texts = st.lists(st.sampled_from([*_PIECES, "_x0041_", "NA", "#N/A"]), max_size=7).map(
    lambda p: "".join(p).strip()
)
iris = st.builds(
    lambda start, rest: start + "".join(rest),
    st.sampled_from([A, "https://b.example/x#", "urn:isbn:", "http://c.example/?id=", "tag:d.example,2026:"]),
    st.lists(
        st.sampled_from(["c_1", "é", "玉", "%20", "&", "'", "(", ")", ",", ";", ":", "/", "=", "."]),
        max_size=5,
    ),
).filter(is_iri)
relations = st.sampled_from(
    [*INVERSE_RELATION, OWL + "sameAs", A + "feeds", "urn:ontoeval-rdf:relation:Part%20Of"]
)
correspondences = st.builds(Correspondence, iris, relations, iris)
judgements = st.builds(
    Judgement,
    correspondences,
    st.sampled_from(Verdict),
    judge=texts.filter(bool) | st.just("orcid:0000-0000-0000-0001"),
    better_relation=st.none() | relations,
    comment=texts,
    role=st.sampled_from(Role),
    time=st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC)),
    batch=st.none(),
    iri=st.none(),
)
