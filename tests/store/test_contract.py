"""What the Store protocol promises, on every backend. Virtuoso cuts its answers at 1,000 rows here."""

import base64
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.store.protocol import Pattern
from ontoeval_rdf.vocab import XSD

ONE, TWO = "urn:ontoeval-rdf:graph:one", "urn:ontoeval-rdf:graph:two"
A, B, P, Q = (NamedNode(f"urn:example:{name}") for name in "abpq")


def typed(text, datatype):
    return Literal(text, datatype=NamedNode(XSD + datatype))


def node(number):
    return NamedNode(f"urn:example:{number}")


def quad(subject, predicate, value, graph=ONE):
    return Quad(subject, predicate, value, NamedNode(graph))


def contents(store):
    return {quad(*triple, graph) for graph in store.graphs() for triple in store.triples(graph)}


AWKWARD = [
    typed("true", "boolean"),
    typed("false", "boolean"),
    typed("-12345678901234", "integer"),
    typed("0.30000000000000004", "double"),
    typed("0.0000001234567890123", "double"),
    typed("2", "double"),
    typed("0.125", "decimal"),
    typed("2026-01-02T03:04:05.123456Z", "dateTime"),
    typed("2026-01-02T03:04:05.12Z", "dateTime"),
    typed("2026-01-02T03:04:00Z", "dateTime"),
    Literal(""),
    Literal("1"),
    Literal("maïs 玉米 🌽"),
    Literal("maïs", language="fr-ca"),
    Literal('" } ; DROP ALL # \\ \n\r\t \\u0041 _:b %20 + &'),
    Literal(base64.b64encode(random.Random(1).randbytes(45_000)).decode()),
    NamedNode("http://example.org/maïs?a=%20&b#玉米"),
]


@pytest.mark.parametrize("route", ["small change", "large change", "load"])
def test_values_come_back_exactly(any_store, route):
    quads = [quad(node(n), P, value) for n, value in enumerate(AWKWARD)]
    if route == "load":
        any_store.load(ONE, (f"{each.triple} .\n" for each in quads))
    else:
        any_store.change(quads + [quad(A, P, node(n), TWO) for n in range(500 if "large" in route else 1)])
    assert set(any_store.triples(ONE)) == {each.triple for each in quads}
    rows = any_store.select("SELECT ?s ?o ?unbound { ?s ?p ?o OPTIONAL { ?s ?s ?unbound } }", [ONE])
    assert sorted(rows) == sorted([each.subject.value, each.object.value, ""] for each in quads)


@pytest.mark.parametrize("together", [1, 8, 100])
def test_each_value_can_be_removed_by_name(any_store, together):
    quads = [quad(A, P, value, graph) for value in AWKWARD for graph in (ONE, TWO)]
    any_store.change([*quads, quad(A, P, B)])
    patterns = [Pattern(each.graph_name.value, A, P, each.object) for each in quads]
    for start in range(0, len(patterns), together):
        any_store.change(remove=patterns[start : start + together])
    assert contents(any_store) == {quad(A, P, B)}


@pytest.mark.parametrize(
    ("removed", "added"), [(0, 5), (5, 0), (1, 1), (15, 40), (15, 900), (200, 10), (200, 2500)]
)
def test_a_change_removes_and_then_adds_as_sets_would(any_store, removed, added):
    draw = random.Random(removed + added)

    def random_quad():
        value = draw.choice([node(draw.randrange(4)), Literal(f"é{draw.randrange(4)}")])
        return quad(node(draw.randrange(60)), draw.choice([P, Q]), value, draw.choice([ONE, TWO]))

    def matches(pattern, each):
        parts = (each.graph_name.value, each.subject, each.predicate, each.object)
        return all(wanted is None or wanted == part for wanted, part in zip(pattern, parts, strict=True))

    before = {random_quad() for _ in range(800)}
    patterns = [
        Pattern(
            each.graph_name.value, each.subject, *(draw.choice([part, None]) for part in tuple(each)[1:3])
        )
        for each in (random_quad() for _ in range(removed))
    ]
    additions = [random_quad() for _ in range(added)]
    any_store.change(before)
    any_store.change(additions, patterns)
    kept = {each for each in before if not any(matches(pattern, each) for pattern in patterns)}
    assert contents(any_store) == kept | set(additions)


def test_removing_a_subject_takes_every_kind_of_value(any_store):
    any_store.change([quad(A, P, value, graph) for value in AWKWARD for graph in (ONE, TWO)])
    any_store.change(remove=[Pattern(ONE, A), Pattern(TWO, A, P)])
    assert contents(any_store) == set()


def test_replacing_what_is_absent_or_unchanged_still_adds(any_store):
    for _ in range(2):
        any_store.change([quad(A, P, B)], [Pattern(ONE, A)])
        assert contents(any_store) == {quad(A, P, B)}


def test_long_answers_are_whole_and_keep_their_order(any_store):
    any_store.load(ONE, (f"{node(n)} {P} {Literal(n / 7)} .\n" for n in range(3000)))
    assert len(set(any_store.triples(ONE))) == 3000
    rows = any_store.select("# Largest first.\nSELECT ?o { ?s ?p ?o } ORDER BY DESC(?o) # the end", [ONE])
    assert [float(value) for (value,) in rows] == [n / 7 for n in reversed(range(3000))]
    assert any_store.select("SELECT ?p { ?s ?p ?o }", [ONE]) == [[P.value]] * 3000
    assert len(any_store.query("SELECT * { ?s ?p ?o } LIMIT 1500", [ONE]).rows) == 1500


def test_a_query_sees_the_given_graphs_unless_it_names_its_own(any_store):
    any_store.change([quad(A, P, B), quad(B, P, A, TWO)])
    assert any_store.select("SELECT ?s { ?s ?p ?o }", [ONE]) == [[A.value]]
    assert any_store.select("SELECT ?s { ?s ?p ?o }", []) == []
    assert any_store.select("SELECT ?g { GRAPH ?g { ?s ?p ?o } }", [TWO]) == [[TWO]]
    assert any_store.select(f"SELECT ?o {{ {A} {P}/{P} ?o }}", [ONE, TWO]) == [[A.value]]
    assert list(any_store.query(f"SELECT ?s FROM <{TWO}> {{ ?s ?p ?o }}", [ONE]).rows) == [(B,)]


def test_every_form_of_query_is_answered(any_store):
    any_store.change([quad(A, P, B)])
    assert any_store.query("ASK { ?s ?p ?o }", [ONE]) is True
    assert any_store.query("ASK { ?s ?p ?s }", [ONE]) is False
    assert any_store.query("CONSTRUCT { ?o ?p ?s } { ?s ?p ?o }", [ONE]) == [Triple(B, P, A)]
    assert any_store.query("CONSTRUCT WHERE { ?s ?p ?o }", [TWO]) == []
    assert any_store.query(f"DESCRIBE {A}", [ONE]) == [Triple(A, P, B)]


@pytest.mark.parametrize("text", ["SELECT {", f"CLEAR GRAPH <{ONE}>", f"ASK {{}} ; CLEAR GRAPH <{ONE}>"])
def test_what_is_not_a_query_is_refused_and_changes_nothing(any_store, text):
    any_store.change([quad(A, P, B)])
    with pytest.raises(InputError, match="not a valid SPARQL query"):
        any_store.query(text, [ONE])
    assert contents(any_store) == {quad(A, P, B)}


def test_a_path_ends_in_a_cycle(any_store):
    any_store.change([quad(node(n), P, node((n + 1) % 3)) for n in range(3)] + [quad(A, P, node(0))])
    rows = any_store.select(f"SELECT DISTINCT ?s {{ ?s {P}* {node(1)} }}", [ONE])
    assert sorted(rows) == [[each.value] for each in (node(0), node(1), node(2), A)]


def test_a_blank_node_stays_one_node_across_uploads(any_store, monkeypatch):
    monkeypatch.setattr("ontoeval_rdf.store.remote.UPLOAD_CHARACTERS", 100)
    filler = [f"{node(n)} {Q} {B} .\n" for n in range(10)]
    any_store.load(ONE, [f"{A} {P} _:x .\n", *filler, f"_:x {P} {B} .\n"])
    assert any_store.select(f"SELECT ?o {{ {A} {P}/{P} ?o }}", [ONE]) == [[B.value]]
    assert (
        len({part for triple in any_store.triples(ONE) for part in triple if isinstance(part, BlankNode)})
        == 1
    )


def test_dropping_takes_one_graph_and_may_be_repeated(any_store):
    any_store.change([quad(A, P, B), quad(A, P, B, TWO)])
    any_store.drop(ONE)
    any_store.drop(ONE)
    assert any_store.graphs() == [TWO]


def test_threads_may_write_at_once(any_store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: any_store.change([quad(node(n), P, B)], [Pattern(ONE, node(n))]), range(40)))
    assert len(contents(any_store)) == 40
