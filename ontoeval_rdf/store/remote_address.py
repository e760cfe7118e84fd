"""Where an outside triple store is, and where the usual servers keep their services."""

import os
from dataclasses import dataclass, field, fields, replace
from urllib.parse import urlsplit

from ontoeval_rdf.errors import UsageError
from ontoeval_rdf.sparql.http import without_credentials


@dataclass(frozen=True)
class StoreAddress:
    """A SPARQL 1.1 server. Services that are not given are looked for beside `url`.

    `user` and `password` answer a Basic or Digest challenge; `token` is sent as a bearer token.
    """

    url: str
    update_url: str | None = None
    graph_url: str | None = None
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        # Credentials leave the URLs at once, so that no message can show them.
        for name in ("url", "update_url", "graph_url"):
            if url := getattr(self, name):
                bare, user, password = without_credentials(url)
                object.__setattr__(self, name, bare)
                object.__setattr__(self, "user", self.user or user)
                object.__setattr__(self, "password", self.password or password)
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise UsageError(
                "the store's token holds a line break or a character outside ASCII. Copy it again."
            )

    def __str__(self) -> str:
        return self.url

    def with_environment(self) -> "StoreAddress":
        """Fill what is missing from ONTOEVAL_STORE_UPDATE_URL, _GRAPH_URL, _USER, _PASSWORD and _TOKEN."""
        missing = [each.name for each in fields(self) if not getattr(self, each.name)]
        return replace(
            self, **{name: os.environ.get(f"ONTOEVAL_STORE_{name.upper()}", "") for name in missing}
        )


def query_urls(url: str) -> list[str]:
    """Where queries may go, given the endpoint itself, a Fuseki dataset or the server's root."""
    if _last_segment(url) in ("query", "sparql", "sparql-auth") or "/repositories/" in url:
        return [url]
    return [url, _below(url, "query"), _below(url, "sparql")]


def update_urls(query_url: str) -> list[str]:
    """Where updates may go: below an RDF4J or GraphDB repository, beside the endpoint, or to the endpoint itself."""
    if "/repositories/" in query_url:
        return [_below(query_url, "statements")]
    if _last_segment(query_url) in ("query", "sparql"):
        return [_beside(query_url, "update"), query_url]
    return [query_url, _below(query_url, "update")]


def graph_urls(query_url: str) -> list[str]:
    """Where the Graph Store Protocol may be: RDF4J's place, Oxigraph's or Fuseki's."""
    if "/repositories/" in query_url:
        return [_below(query_url, "rdf-graphs/service")]
    place = _beside if _last_segment(query_url) in ("query", "sparql") else _below
    return [place(query_url, "store"), place(query_url, "data")]


def virtuoso_urls(query_url: str, *, signed_in: bool) -> tuple[str, str]:
    """Virtuoso's endpoint and graph store. Only those that end in -auth take credentials."""
    if not signed_in:
        return query_url, _beside(query_url, "sparql-graph-crud")
    endpoint = _beside(query_url, "sparql-auth") if _last_segment(query_url) == "sparql" else query_url
    return endpoint, _beside(query_url, "sparql-graph-crud-auth")


def _last_segment(url: str) -> str:
    return urlsplit(url).path.rstrip("/").rpartition("/")[2]


def _below(url: str, name: str) -> str:
    parts = urlsplit(url)
    return parts._replace(path=f"{parts.path.rstrip('/')}/{name}").geturl()


def _beside(url: str, name: str) -> str:
    parts = urlsplit(url)
    return parts._replace(path=f"{parts.path.rstrip('/').rpartition('/')[0]}/{name}").geturl()
