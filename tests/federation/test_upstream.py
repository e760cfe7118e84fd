"""What has changed at the publisher since the local copy was made."""

import json

import pyoxigraph as ox
import pytest

from ontoeval_rdf.errors import UsageError
from ontoeval_rdf.evaluation.fetching.copies import fetch_thesaurus
from ontoeval_rdf.evaluation.fetching.upstream import check_upstream
from tests.federation.publishers import CROPS, A, B, align, endpoint, publish
from tests.servers import scripted_server

LATER = (
    CROPS.replace('"maize"@en', '"corn"@en, "maïs"@fr')
    .replace('"rice"@en ; skos:broader a:cereal', '"Rice"@en ; skos:broader a:plant')
    .replace('"feed"@en', '"feed"@en ; owl:deprecated true ; dcterms:isReplacedBy a:fodder')
    .replace("a:tractor", "a:machine")
)


def test_each_kind_of_change_is_found_and_a_translation_is_none(evaluation):
    align(
        evaluation,
        *((A + name, B + name) for name in ("maize", "rice", "feed", "tractor", "plant", "cereal")),
    )
    with scripted_server(endpoint()) as before, scripted_server(endpoint(LATER, cap=5)) as after:
        fetch_thesaurus(evaluation, before, "crops")
        with pytest.raises(UsageError, match="--all"):
            check_upstream(evaluation, after)
        check = check_upstream(evaluation, after, whole_pool=True)
    assert (check.side, check.concepts) == ("source", 6)
    assert [(each.change, each.concept, each.was, each.now) for each in check.findings] == [
        ("missing", A + "tractor", ("tractors@en",), ()),
        ("deprecated", A + "feed", ("feed@en",), (A + "fodder",)),
        ("relabelled", A + "maize", ("maize@en",), ("corn@en",)),
        ("moved", A + "rice", (A + "cereal",), (A + "plant",)),
    ]


def test_the_command_checks_only_what_was_judged(cli, tmp_path):
    (tmp_path / "verdicts.csv").write_text(
        f"source,relation,target,verdict\n{A}maize,exactMatch,{B}corn,correct\n"
    )
    with scripted_server(endpoint()) as before, scripted_server(endpoint(LATER)) as after:
        cli("fetch", before, "--name", "crops")
        cli("fetch", before, "--mappings", "--to", B, "--name", "links")
        cli("load", "judgements", "verdicts.csv", "--judge", "judge-a")
        done = cli("check-upstream", "agrovoc", "--url", after, "--format", "json")
        assert "maize@en" in cli("check-upstream", after).stdout
    (finding,) = json.loads(done.stdout)["findings"]
    assert (finding["change"], finding["target"], finding["verdict"]) == ("relabelled", B + "corn", "correct")


def test_a_query_joins_the_pool_with_an_endpoint_that_is_allowed(cli, tmp_path, oxigraph):
    publish(oxigraph, "urn:example:crops", ox.parse(CROPS, ox.RdfFormat.TURTLE))
    (tmp_path / "links.tsv").write_text(f"{A}maize\t{B}corn\n")
    cli("load", "alignment", "links.tsv")
    query = f"""SELECT ?label ?target {{
      SERVICE <{oxigraph.endpoint}> {{
        GRAPH <urn:example:crops> {{ ?concept skos:prefLabel ?label FILTER(LANG(?label) = "zh") }}
      }}
      ?correspondence oe:source ?concept ; oe:target ?target
    }}"""
    assert "is not allowed" in cli("query", query, exits=1).stderr
    done = cli("query", query, "--allow-service", oxigraph.endpoint, "--format", "csv")
    assert done.stdout.splitlines()[1:] == [f"玉米,{B}corn"]
    assert "warning" in done.stderr
