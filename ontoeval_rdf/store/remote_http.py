"""POST requests to an outside store, signed as it asks."""

import threading
from http.client import HTTPException
from urllib import request as urllib
from urllib.parse import urlsplit

from ontoeval_rdf.errors import StoreError
from ontoeval_rdf.sparql.http import basic_authorization, opener_for
from ontoeval_rdf.sparql.replies import Reply
from ontoeval_rdf.store.remote_address import StoreAddress

#: Seconds of silence after which a server counts as gone. One large transaction can take minutes.
PATIENCE = 900


class Connection:
    """Any thread may send. The server's first challenge says how to sign, and is answered from then on."""

    def __init__(self, address: StoreAddress) -> None:
        self._address = address
        urls = [url for url in (address.url, address.update_url, address.graph_url) if url]
        passwords = urllib.HTTPPasswordMgrWithDefaultRealm()
        for url in urls:
            passwords.add_password(None, urlsplit(url).netloc, address.user or "", address.password or "")
        self._digest = urllib.HTTPDigestAuthHandler(passwords)
        self._lock = threading.Lock()
        self._challenge: str | None = None

    def post(self, url: str, body: bytes, content_type: str, accept: str = "*/*") -> Reply:
        """The reply, whatever its status."""
        headers = {"Content-Type": content_type, "Accept": accept, "User-Agent": "ontoeval-rdf"}
        reply = self._send(urllib.Request(url, body, headers))
        if reply.status in (401, 403) and self._address.user and not self._address.token:
            offered = reply.headers.get_all("WWW-Authenticate", [])
            self._challenge = next((each for each in offered if each.lower().startswith("digest ")), "Basic")
            reply = self._send(urllib.Request(url, body, headers))
        return reply

    def _send(self, request: urllib.Request) -> Reply:
        try:
            if authorization := self._authorization(request):
                request.add_header("Authorization", authorization)
            with opener_for(request.full_url).open(request, timeout=PATIENCE) as response:
                return Reply(request.full_url, response.status, response.headers, response.read())
        except (OSError, HTTPException, ValueError) as error:
            raise StoreError(
                f"no answer from the store at {request.full_url}: {getattr(error, 'reason', error)}. "
                "Check the address, and that the server is running."
            ) from error

    def _authorization(self, request: urllib.Request) -> str | None:
        address, challenge = self._address, self._challenge
        if address.token:
            return f"Bearer {address.token}"
        if challenge is None:
            return None
        if challenge == "Basic":
            return basic_authorization(address.user or "", address.password or "")
        parameters = urllib.parse_keqv_list(
            list(filter(None, urllib.parse_http_list(challenge[len("digest ") :])))
        )
        with self._lock:
            return f"Digest {self._digest.get_authorization(request, parameters)}"


def refusal(reply: Reply) -> StoreError:
    """The error for a reply whose status is not a success."""
    if reply.status in (401, 403) or any(code in reply.body for code in (b"SR186:", b"SR619:")):
        return StoreError(
            f"{reply.url} denied access (HTTP {reply.status}). Give an account that may read and write in "
            "ONTOEVAL_STORE_USER and ONTOEVAL_STORE_PASSWORD, or a token in ONTOEVAL_STORE_TOKEN."
        )
    if location := reply.headers.get("Location"):
        return StoreError(
            f"{reply.url} redirects to {location!r}. If that is the store, give it as the address."
        )
    return StoreError(f"{reply.url} answered HTTP {reply.status}: {reply.excerpt or 'no reason given'}.")
