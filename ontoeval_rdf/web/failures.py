"""Errors as responses: a page for a browser, and one line of text for a program."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from ontoeval_rdf.errors import InputError, OntoevalError, UsageError
from ontoeval_rdf.web.pages import page

log = logging.getLogger(__name__)

#: What a route may raise on purpose.
EXPECTED = (HTTPException, OntoevalError, ClientDisconnect)
_TITLES = {401: "You are not signed in", 403: "Not allowed", 404: "No such page", 409: "Not ready"}


class Failure(NamedTuple):
    status: int
    message: str
    headers: Mapping[str, str] | None = None


def as_text(request: Request, error: Exception) -> Response:
    status, message, headers = _failure(error)
    return PlainTextResponse(f"{message}\n", status, headers)


def as_page_or_text(request: Request, error: Exception) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        return as_text(request, error)
    status, message, headers = _failure(error)
    title = _TITLES.get(status, HTTPStatus(status).phrase)
    response = page(request, "error.html", status=status, title=title, message=message)
    response.headers.update(headers or {})
    return response


def _failure(error: Exception) -> Failure:
    if isinstance(error, HTTPException):
        return Failure(error.status_code, error.detail, error.headers)
    if isinstance(error, ClientDisconnect):
        return Failure(400, "The request was broken off.")
    if isinstance(error, InputError | UsageError):
        return Failure(400 if isinstance(error, InputError) else 409, str(error))
    # The message may name the store's folder or address, which only the organiser needs to know.
    log.warning(f"warning: {error}")
    return Failure(503, "The store failed. Try again; the organiser finds the cause in the service's log.")
