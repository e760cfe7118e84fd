"""A judgement as RDF: the triples that the store and the exports write, and reading them from a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote, unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from ontoeval_rdf.formats.notes import Notes
from ontoeval_rdf.formats.shacl import check_shapes
from ontoeval_rdf.formats.sssom import Record
from ontoeval_rdf.model import Judgement, Role, Verdict, local_name
from ontoeval_rdf.vocab import INSTANCES, OE, PROV, RDF, RDFS, XSD

JUDGES = f"{INSTANCES}judge:"
VERDICT_IRIS = {verdict: OE + verdict.title() for verdict in Verdict}
ROLE_IRIS = {role: OE + role.title() for role in Role}

_Term = NamedNode | BlankNode | Literal | Triple
_TYPE = NamedNode(RDF + "type")
_JUDGEMENT = NamedNode(OE + "Judgement")


def judge_iri(name: str) -> str:
    """The IRI of the judge of this name.

    >>> judge_iri("judge a")
    'urn:ontoeval-rdf:judge:judge%20a'
    """
    return JUDGES + quote(name, safe="")


def judgement_triples(judgement: Judgement) -> list[Triple]:
    """The triples of a judgement whose `iri`, `batch` (an IRI), `judge` and `time` are set, and of its judge."""
    if not (judgement.iri and judgement.batch and judgement.judge and judgement.time):
        raise ValueError("a judgement needs its iri, batch, judge and time before it is written")
    correspondence, judge = judgement.correspondence, NamedNode(judge_iri(judgement.judge))
    objects: dict[str, NamedNode | Literal] = {
        RDF + "type": _JUDGEMENT,
        OE + "about": NamedNode(correspondence.iri),
        OE + "judgedSource": NamedNode(correspondence.source),
        OE + "judgedRelation": NamedNode(correspondence.relation),
        OE + "judgedTarget": NamedNode(correspondence.target),
        OE + "verdict": NamedNode(VERDICT_IRIS[judgement.verdict]),
        OE + "role": NamedNode(ROLE_IRIS[judgement.role]),
        PROV + "wasAttributedTo": judge,
        PROV + "generatedAtTime": Literal(judgement.time.isoformat(), datatype=NamedNode(XSD + "dateTime")),
        PROV + "wasGeneratedBy": NamedNode(judgement.batch),
    }
    if judgement.better_relation:
        objects[OE + "betterRelation"] = NamedNode(judgement.better_relation)
    if judgement.comment:
        objects[RDFS + "comment"] = Literal(judgement.comment)
    subject = NamedNode(judgement.iri)
    return [
        *(Triple(subject, NamedNode(predicate), value) for predicate, value in objects.items()),
        Triple(judge, _TYPE, NamedNode(PROV + "Agent")),
        Triple(judge, NamedNode(RDFS + "label"), Literal(judgement.judge)),
    ]


def judgement_records(quads: Sequence[Quad], file: str, notes: Notes) -> list[Record] | None:
    """The standing judgements, checked against their shapes; None where there is no judgement."""
    graph = _Graph(quads)
    nodes = graph.judgements()
    if not nodes:
        return None
    standing = [node for node in nodes if not graph.is_retracted(node)]
    notes.count("judgement{s} of retracted batches left out", times=len(nodes) - len(standing))
    check_shapes(graph.triples_about(standing), "judgement.ttl", file, graph.place)
    return [Record(graph.slots(node), file, graph.place(node)) for node in standing]


class _Graph:
    def __init__(self, quads: Iterable[Quad]) -> None:
        self._nodes: dict[_Term, dict[str, list[_Term]]] = defaultdict(lambda: defaultdict(list))
        for quad in quads:
            self._nodes[quad.subject][quad.predicate.value].append(quad.object)

    def judgements(self) -> list[_Term]:
        return [
            node
            for node, values in self._nodes.items()
            if _JUDGEMENT in values.get(RDF + "type", ())
            or (OE + "verdict" in values and OE + "about" in values)
        ]

    def is_retracted(self, node: _Term) -> bool:
        batches = self._objects(node, PROV + "wasGeneratedBy")
        return any(self._objects(each, PROV + "invalidatedAtTime") for each in (node, *batches))

    def triples_about(self, judgements: Iterable[_Term]) -> Iterator[tuple[_Term, str, _Term]]:
        for node in judgements:
            yield node, RDF + "type", _JUDGEMENT
            for subject in (node, *self._objects(node, OE + "about")):
                for predicate, values in self._nodes.get(subject, {}).items():
                    yield from ((subject, predicate, value) for value in values)

    def place(self, node: _Term) -> str:
        if isinstance(node, NamedNode):
            return f"judgement {node}"
        return f"the judgement of <{self._part(node, 'source')}> and <{self._part(node, 'target')}>"

    def slots(self, node: _Term) -> dict[str, str]:
        return {
            "subject_id": self._part(node, "source"),
            "predicate_id": self._part(node, "relation"),
            "object_id": self._part(node, "target"),
            "verdict": local_name(self._value(node, OE + "verdict")),
            "judge_role": local_name(self._value(node, OE + "role")),
            "better_relation": self._value(node, OE + "betterRelation"),
            "comment": "\n".join(dict.fromkeys(map(_text, self._objects(node, RDFS + "comment")))),
            "judged_at": self._value(node, PROV + "generatedAtTime"),
            "judge": self._judge(node),
        }

    def _judge(self, node: _Term) -> str:
        for agent in self._objects(node, PROV + "wasAttributedTo"):
            name = self._value(agent, RDFS + "label") or self._value(agent, "http://xmlns.com/foaf/0.1/name")
            iri = _text(agent)
            return name or (unquote(iri.removeprefix(JUDGES)) if iri.startswith(JUDGES) else iri)
        return ""

    def _part(self, node: _Term, part: str) -> str:
        """What was judged: as the judgement itself records it, or else as its correspondence does."""
        through = (self._value(about, OE + part) for about in self._objects(node, OE + "about"))
        return self._value(node, f"{OE}judged{part.title()}") or next(through, "")

    def _objects(self, node: _Term, predicate: str) -> Sequence[_Term]:
        return self._nodes.get(node, {}).get(predicate, ())

    def _value(self, node: _Term, predicate: str) -> str:
        return next(map(_text, self._objects(node, predicate)), "")


def _text(term: _Term) -> str:
    return term.value.strip() if isinstance(term, NamedNode | Literal) else ""
