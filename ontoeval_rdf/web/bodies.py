"""Request bodies, read under a limit."""

import json
from typing import Any
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request

LARGEST_BODY = 1_000_000
#: Read past a limit and thrown away, since a client that is cut off while it sends never sees the refusal.
DISCARDED = 100_000_000
MOST_FIELDS = 5_000

Fields = ImmutableMultiDict[str, str]


async def read_body(request: Request, limit: int = LARGEST_BODY) -> bytes:
    too_large = HTTPException(413, f"The request is larger than {limit:,} bytes. Send less at a time.")
    stated = int(request.headers.get("content-length", 0))
    if stated > limit + DISCARDED or (stated > limit and "expect" in request.headers):
        raise too_large
    body, size = bytearray(), 0
    async for chunk in request.stream():
        size += len(chunk)
        if size <= limit:
            body += chunk
        elif size > limit + DISCARDED:
            break
    if size > limit:
        raise too_large
    return bytes(body)


async def read_text(request: Request, limit: int = LARGEST_BODY) -> str:
    try:
        return (await read_body(request, limit)).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise HTTPException(400, "The request is not in UTF-8.") from None


async def read_form(request: Request, limit: int = LARGEST_BODY) -> Fields:
    return fields_of(await read_body(request, limit))


async def read_json(request: Request, limit: int = LARGEST_BODY) -> dict[str, Any]:
    try:
        value = json.loads(await read_text(request, limit))
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise HTTPException(400, "The request is not a JSON object.")
    return value


def fields_of(encoded: bytes) -> Fields:
    """The fields of a form or a query string. A byte that is not UTF-8 is refused, never replaced."""
    try:
        pairs = parse_qsl(
            encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=MOST_FIELDS
        )
    except ValueError:
        raise HTTPException(400, f"Send at most {MOST_FIELDS:,} fields, in UTF-8.") from None
    return ImmutableMultiDict(pairs)


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()
