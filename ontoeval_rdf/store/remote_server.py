"""The three services of a SPARQL 1.1 server (query, update, graph store), and how each is found."""

import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode

from ontoeval_rdf.errors import EndpointError, StoreError
from ontoeval_rdf.sparql.replies import RESULTS_JSON, Reply, read_results
from ontoeval_rdf.store.remote_address import StoreAddress, graph_urls, query_urls, update_urls, virtuoso_urls
from ontoeval_rdf.store.remote_http import Connection, refusal
from ontoeval_rdf.vocab import INSTANCES

N_TRIPLES = "application/n-triples"
_FORM = "application/x-www-form-urlencoded"
#: Never holds anything: the dataset of a query over no graphs, and the target of an update that changes nothing.
_EMPTY_GRAPH = INSTANCES + "graph:empty"
#: Virtuoso's loader turns these into decimals, unless they are written as bare numbers.
_LONG_INTEGER = re.compile(rb'> "(-?\d{10,18})"\^\^<http://www\.w3\.org/2001/XMLSchema#integer> \.')


class Server:
    """Connects at once, and looks for the services that write only when they are first needed."""

    def __init__(self, address: StoreAddress) -> None:
        self._connection = Connection(address)
        reply = self._find_query_service(address.url)
        self.url = reply.url
        software = reply.headers.get("Server", "").lower()
        # A proxy may hide the header, but not Virtuoso's habit of sending an empty list of links.
        self.is_virtuoso = "virtuoso" in software or b'"head": { "link": [] }' in reply.body
        self.is_oxigraph = "oxigraph" in software
        updates, uploads = update_urls(self.url), graph_urls(self.url)
        if self.is_virtuoso:
            self.url, upload = virtuoso_urls(self.url, signed_in=bool(address.user))
            updates, uploads = [self.url], [upload]
        self._update_urls = [address.update_url] if address.update_url else updates
        self._update_url: str | None = None
        # Where updates go elsewhere, the query endpoint may be a replica, which must get no uploads.
        self._graph_urls = [address.graph_url] if address.graph_url else [] if address.update_url else uploads
        self._graph_url_given = bool(address.graph_url)

    def query(self, query: str, graphs: Sequence[str] | None, accept: str = RESULTS_JSON) -> Reply:
        """The reply to a query over those graphs, or (for None) over the dataset that it or the server chooses."""
        form = [("query", query)]
        if graphs is not None:
            names = list(dict.fromkeys(graphs)) or [_EMPTY_GRAPH]
            form += [(role, name) for role in ("default-graph-uri", "named-graph-uri") for name in names]
        return self._post(self.url, form, accept)

    def update(self, update: str) -> None:
        checked(self._post(self._update_service(), [("update", update)])).check_whole()

    def upload(self, graph: str, lines: Sequence[str]) -> bool:
        """Add N-Triples to a graph by the Graph Store Protocol. False if the server does not offer that."""
        # This settles the credentials before a large body is sent, which a server may refuse by hanging up.
        self._update_service()
        body = "".join(lines).encode()
        if self.is_virtuoso:
            body = _LONG_INTEGER.sub(rb"> \1 .", body)
        for url in self._graph_urls:
            target = f"{url}{'&' if '?' in url else '?'}{urlencode({'graph': graph})}"
            if len(self._graph_urls) > 1 and not _succeeded(self._connection.post(target, b"", N_TRIPLES)):
                continue
            reply = self._connection.post(target, body, N_TRIPLES)
            if self._graph_url_given or reply.status not in (401, 403, 404, 405, 415, 501):
                checked(reply)
                self._graph_urls = [url]
                return True
        self._graph_urls = []
        return False

    def _post(self, url: str, form: list[tuple[str, str]], accept: str = "*/*") -> Reply:
        return self._connection.post(url, urlencode(form).encode(), _FORM, accept)

    def _find_query_service(self, url: str) -> Reply:
        replies = []
        for candidate in query_urls(url):
            replies.append(self._post(candidate, [("query", "ASK {}")], RESULTS_JSON))
            with suppress(EndpointError):
                if _succeeded(replies[-1]) and read_results(replies[-1]) is True:
                    return replies[-1]
        raise _not_found(
            replies, f"{url} is not a SPARQL endpoint", "Give --store the URL that takes queries."
        )

    def _update_service(self) -> str:
        if self._update_url is None:
            replies = []
            nothing = f"DELETE WHERE {{ GRAPH <{_EMPTY_GRAPH}> {{ ?s ?p ?o }} }}"
            for candidate in self._update_urls:
                replies.append(self._post(candidate, [("update", nothing)]))
                # A page that is served whatever the request is no sign that updates are carried out.
                if _succeeded(replies[-1]) and not (
                    replies[-1].is_web_page and b"uccess" not in replies[-1].body
                ):
                    self._update_url = candidate
                    return candidate
            raise _not_found(
                replies, f"{self.url} takes no updates", "Say where they go with --store-update-url."
            )
        return self._update_url


def checked(reply: Reply) -> Reply:
    if not _succeeded(reply):
        raise refusal(reply)
    return reply


def _succeeded(reply: Reply) -> bool:
    return 200 <= reply.status < 300


def _not_found(replies: list[Reply], problem: str, remedy: str) -> StoreError:
    telling = [
        reply for reply in replies if not _succeeded(reply) and reply.status not in (400, 404, 405, 415)
    ]
    if telling:
        return refusal(max(telling, key=lambda reply: reply.status in (401, 403)))
    tried = ", ".join(f"{reply.url} (HTTP {reply.status})" for reply in replies)
    return StoreError(f"{problem}: tried {tried}. {remedy}")
