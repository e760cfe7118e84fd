"""Requests to somebody else's server: polite, patient within limits, and clear when they fail."""

import logging
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse, IncompleteRead
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import urljoin, urlsplit
from urllib.request import Request

from ontoeval_rdf.errors import EndpointError
from ontoeval_rdf.federation.presets import Publisher
from ontoeval_rdf.sparql.http import basic_authorization, is_url, opener_for, without_credentials
from ontoeval_rdf.sparql.replies import Reply

log = logging.getLogger(__name__)
T = TypeVar("T")

USER_AGENT = f"ontoeval-rdf/{version('ontoeval-rdf')} (thesaurus alignment evaluation)"
MAX_REPLY_BYTES = 512 << 20
MAX_REDIRECTS = 5
FIRST_WAIT = 1.0

_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (408, 429, 502, 503, 504)


class _Busy(Exception):
    def __init__(self, problem: str, wait: float | None = None) -> None:
        super().__init__(problem)
        self.wait = wait


class Client:
    """One request at a time to one server. `url` is its address, less any credentials."""

    def __init__(self, url: str, publisher: Publisher) -> None:
        self.url, user, password = without_credentials(url)
        self._authorization = basic_authorization(user, password) if user else None
        self._publisher = publisher
        self._end = time.monotonic() + publisher.deadline
        self._reached = False

    def ask(self, request: Request) -> Reply:
        """The whole reply. Its status may be an error that waiting would not mend."""
        return self.exchange(lambda: request, self.reply)

    def exchange(self, request: Callable[[], Request], read: Callable[[HTTPResponse], T]) -> T:
        """Send a request and read the response, again after a wait while the server is busy or breaks off."""
        retries = 0
        while True:
            try:
                return self._attempt(request(), read)
            except _Busy as busy:
                if retries == self._publisher.retries:
                    times = f" {retries + 1} times in a row" if retries else ""
                    raise EndpointError(f"{self.url} {busy}{times}. Try again later.") from busy
                self._pause(min(FIRST_WAIT * 2**retries, 60) if busy.wait is None else busy.wait, str(busy))
                retries += 1

    def reply(self, response: HTTPResponse) -> Reply:
        """Read a response whole, within the time allowed to a request however slowly it drips."""
        end = time.monotonic() + self._publisher.timeout
        body = bytearray()
        for piece in self.pieces(response, MAX_REPLY_BYTES):
            body += piece
            if time.monotonic() > end:
                raise TimeoutError
        return Reply(self.url, response.status, response.headers, bytes(body))

    def pieces(self, response: HTTPResponse, most: int) -> Iterator[bytes]:
        """The body as it arrives, up to `most` bytes and the deadline."""
        size = 0
        while piece := response.read1(1 << 16):
            self._time_left()
            size += len(piece)
            if size > most:
                raise EndpointError(f"{self.url} sent more than the limit of {most >> 20:,} MB in one reply.")
            yield piece
        if response.length:
            raise IncompleteRead(b"", response.length)

    def _attempt(self, request: Request, read: Callable[[HTTPResponse], T]) -> T:
        try:
            with self._open(request) as response:
                if response.status in _BUSY:
                    raise _Busy(
                        f"answered HTTP {response.status}", _seconds(response.headers.get("Retry-After"))
                    )
                return read(response)
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", None) or error
            self._time_left()
            if isinstance(cause, TimeoutError):
                raise _Busy(
                    f"did not answer within the --timeout of {self._publisher.timeout:g} s"
                ) from error
            hopeless = isinstance(cause, ConnectionRefusedError | socket.gaierror | ssl.SSLError | ValueError)
            if hopeless and not self._reached:
                raise EndpointError(
                    f"cannot reach {self.url}: {cause}. Check the address and the network."
                ) from error
            raise _Busy("broke off the connection") from error

    def _open(self, request: Request) -> HTTPResponse:
        url = request.full_url
        for _ in range(MAX_REDIRECTS + 1):
            headers = {**request.headers, "User-agent": USER_AGENT}
            if self._authorization and urlsplit(url)[:2] == urlsplit(self.url)[:2]:
                headers["Authorization"] = self._authorization
            timeout = min(self._publisher.timeout, self._time_left())
            response: HTTPResponse = opener_for(url).open(
                Request(url, request.data, headers), timeout=timeout
            )
            self._reached = True
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return response
            response.close()
            url = urljoin(url, response.headers["Location"])
            if not is_url(url):
                raise EndpointError(f"{self.url} redirects to {url!r}, which is not a web address.")
        raise EndpointError(f"{self.url} redirects more than {MAX_REDIRECTS} times. Check the address.")

    def _pause(self, seconds: float, problem: str) -> None:
        if seconds >= self._time_left():
            raise EndpointError(
                f"{self.url} {problem}, and a wait of {seconds:,.0f} s would pass the --deadline. Try again later."
            )
        log.info(f"{self.url} {problem}; trying again in {seconds:,.0f} s.")
        time.sleep(seconds)

    def _time_left(self) -> float:
        left = self._end - time.monotonic()
        if left <= 0:
            raise EndpointError(
                f"{self.url} took longer than the --deadline of {self._publisher.deadline:g} s."
            )
        return left


def refusal(reply: Reply) -> EndpointError:
    remedy = "Put USER:PASSWORD@ before the host." if reply.status == 401 else "Check the address."
    return EndpointError(
        f"{reply.url} answered HTTP {reply.status}: {reply.excerpt or 'no reason given'}. {remedy}"
    )


def _seconds(retry_after: str | None) -> float | None:
    """Retry-After is a number of seconds or a date (RFC 9110, section 10.2.3)."""
    try:
        if retry_after is None or retry_after.strip().isdigit():
            return None if retry_after is None else float(retry_after)
        when = parsedate_to_datetime(retry_after)
        return max(0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    except ValueError:
        return None
