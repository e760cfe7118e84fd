"""Who may read and write, on loopback and beyond it."""

from base64 import b64encode

import pytest

from ontoeval_rdf.errors import UsageError
from ontoeval_rdf.evaluation.handle import open_evaluation
from ontoeval_rdf.store.tokens import Right, Tokens
from ontoeval_rdf.web.policy import Policy, origin_of
from tests.servers import free_port
from tests.web.serving import serving

READING = ["/", "/report", "/report.json", "/query", "/sparql"]
HAND = {"json_body": {"holding": []}}
STRANGER = {"Origin": "https://stranger.example.org"}
ALLOWED = "Access-Control-Allow-Origin"


def cookie_of(service, token):
    return {"Cookie": service.request(f"/join/{token}").headers["Set-Cookie"].partition(";")[0]}


def statuses(service, **options):
    return {service.request(path, **options).status for path in READING}


def behind_a_proxy(store, *options):
    port = free_port()
    return serving(store.folder, "--url", f"https://judging.example.org:{port}", *options, port=port)


@pytest.fixture(scope="module")
def exposed_store(small_original, tmp_path_factory):
    return small_original.copied(tmp_path_factory.mktemp("exposed"))


@pytest.fixture(scope="module")
def exposed(exposed_store):
    with behind_a_proxy(exposed_store) as service:
        yield service


def test_on_loopback_reading_is_open_and_writing_needs_a_token(small_service, small):
    assert statuses(small_service) == {200}
    assert small_service.request("/judge/hand", **HAND).status == 401
    assert small_service.request("/judge/hand", token="0" * 64, **HAND).status == 401
    assert small_service.request("/judge/hand", token=small.judge, **HAND).status == 200


def test_a_proxy_that_was_not_declared_does_not_make_its_clients_local(small_service):
    assert statuses(small_service, headers={"X-Forwarded-For": "192.0.2.1"}) == {401}


def test_a_personal_link_becomes_a_cookie_that_scripts_cannot_read(exposed, exposed_store):
    reply = exposed.request(f"/join/{exposed_store.judge}")
    assert (reply.status, reply.headers["Location"]) == (303, "/judge")
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(reply.headers["Set-Cookie"].split("; "))
    assert (
        exposed.request("/judge/hand", headers=cookie_of(exposed, exposed_store.judge), **HAND).status == 200
    )
    assert exposed.request(f"/join/{exposed_store.judge[:-1]}").status == 403
    assert exposed_store.judge not in exposed.output.read_text()


@pytest.mark.parametrize(
    "foreign",
    [
        STRANGER,
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_website_can_neither_write_nor_read_with_a_browsers_cookie(small_service, small, foreign):
    judge, organiser = (
        cookie_of(small_service, token) | foreign for token in (small.judge, small_service.token)
    )
    assert small_service.request("/judge/hand", headers=judge, **HAND).status == 403
    assert small_service.request("/leave", method="POST", headers=judge).status == 403
    assert statuses(small_service, headers=organiser) == {403}
    assert ALLOWED not in small_service.request("/sparql", headers=organiser).headers


def test_a_link_from_another_website_opens_a_page_but_runs_no_query(small_service, small):
    followed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert small_service.request(f"/join/{small.judge}", headers=followed).status == 303
    assert small_service.request("/sparql?query=ASK{}", headers=followed).status == 403


def test_a_website_reads_with_a_token_of_its_own_or_when_it_is_allowed(small_service):
    preflight = small_service.request("/sparql", method="OPTIONS", headers=STRANGER)
    assert preflight.status == 204 and "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for options in (
        {"token": small_service.token, "headers": STRANGER},
        {"headers": {"Origin": "https://editor.example.org"}},
    ):
        reply = small_service.request("/sparql", **options)
        assert (reply.status, reply.headers[ALLOWED]) == (200, "*")
        assert "Access-Control-Allow-Credentials" not in reply.headers
    assert small_service.request("/sparql", token="guess", headers=STRANGER).status == 403


@pytest.mark.parametrize(
    "host", ["stranger.example.org", "127.0.0.1.example.org:80", "localhost.example.org", "[", ""]
)
def test_a_rebound_name_is_refused(small_service, host):
    assert statuses(small_service, headers={"Host": host}) == {421}


def test_beyond_loopback_reading_needs_a_token_and_a_judge_stays_blind(exposed, exposed_store):
    assert statuses(exposed, headers={"Host": "judging.example.org"}) == {401}
    assert statuses(exposed, token=exposed.token) == {200}
    assert [exposed.request(path, token=exposed_store.judge).status for path in READING] == [
        303,
        403,
        403,
        403,
        403,
    ]
    assert exposed.request("/health").text == "ok\n"


def test_a_reader_reads_until_revoked_and_never_writes(exposed, exposed_store, cli):
    link = cli("--store", exposed_store.folder, "readers", "add", "curator-1").stdout.strip()
    base, _, token = link.rpartition("/join/")
    assert base == f"https://judging.example.org:{exposed.port}"
    basic = {"Authorization": "Basic " + b64encode(f"anyone:{token}".encode()).decode()}
    assert statuses(exposed, headers=basic) == {200}
    assert exposed.request("/judge/hand", token=token, **HAND).status == 403
    assert exposed.request("/team", token=token).status == 403
    assert "curator-1" in cli("--store", exposed_store.folder, "readers", "list").stdout
    cli("--store", exposed_store.folder, "readers", "revoke", "curator-1")
    assert statuses(exposed, token=token) == {401}


def test_a_token_of_another_evaluation_opens_nothing(exposed, exposed_store):
    with open_evaluation(exposed_store.folder) as evaluation:
        token = Tokens(evaluation.store, "other").issue("curator-1", Right.READER)
    assert statuses(exposed, token=token) == {401}


def test_public_opens_reading_only(small_original, tmp_path):
    with behind_a_proxy(small_original.copied(tmp_path), "--public") as service:
        assert statuses(service) == {200}
        assert service.request("/sparql", headers=STRANGER).headers[ALLOWED] == "*"
        assert service.request("/judge/hand", **HAND).status == 401
        assert service.request("/team").status == 401


@pytest.mark.parametrize(
    ("policy", "local", "unencrypted"),
    [
        (Policy(), True, False),
        (Policy("::1", "http://localhost:9000"), True, False),
        (Policy("0.0.0.0"), False, True),
        (Policy(""), False, True),
        (Policy("0.0.0.0", "http://localhost:8000"), False, False),
        (Policy("localhost", "http://judging.example.org"), False, True),
    ],
)
def test_only_loopback_without_an_outside_address_is_local(policy, local, unencrypted):
    assert (policy.is_local, policy.is_unencrypted) == (local, unencrypted)


@pytest.mark.parametrize(
    "url",
    [
        "example.org",
        "https://example.org/judging",
        "ftp://example.org",
        "http://a:b@example.org",
        "http://[",
        "*",
    ],
)
def test_an_address_that_is_not_an_origin_is_refused(url):
    with pytest.raises(UsageError, match="--url takes an address with no path"):
        origin_of(url, "--url")
