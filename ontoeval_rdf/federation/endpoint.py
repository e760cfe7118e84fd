"""Somebody else's SPARQL endpoint. Every answer is complete, or an `EndpointError`."""

from urllib.request import Request

from SPARQLWrapper import JSON, POST, SPARQLWrapper

from ontoeval_rdf.federation.client import Client, refusal
from ontoeval_rdf.sparql.paging import Pager
from ontoeval_rdf.sparql.replies import Page, PartialAnswerError, Row, read_page

#: What servers answer to a query that is too long or too costly.
_TOO_MUCH = (413, 414, 500)


class _Wrapper(SPARQLWrapper):
    """Builds requests and leaves the sending to `Client`, which keeps a POST across a redirect and sees headers."""

    def request(self, query: str) -> Request:
        self.setQuery(query)
        return self._createRequest()


class Endpoint:
    """`graph` is the graph to read, where that is not the server's default."""

    def __init__(self, client: Client, graph: str | None = None) -> None:
        self.url = client.url
        self._client = client
        self._pager = Pager(client.url)
        self._wrapper = _Wrapper(client.url, returnFormat=JSON, defaultGraph=graph)
        self._wrapper.setMethod(POST)
        self._wrapper.setOnlyConneg(True)

    def select(self, query: str) -> list[Row]:
        """Raises `PartialAnswerError` where a smaller question might be answered."""
        return self._pager.complete(query, self._send).rows

    def _send(self, query: str) -> Page:
        try:
            return self._page(query)
        except PartialAnswerError:
            # The first try has warmed the server's caches, which is often enough.
            return self._page(query)

    def _page(self, query: str) -> Page:
        reply = self._client.ask(self._wrapper.request(query))
        if reply.status in _TOO_MUCH:
            raise PartialAnswerError(
                f"{self.url} answered HTTP {reply.status}: {reply.excerpt}. Try again later."
            )
        if reply.status not in (200, 206):
            raise refusal(reply)
        return read_page(reply)
