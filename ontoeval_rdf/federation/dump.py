"""A thesaurus published as one file. A download that breaks off goes on from where it stopped."""

import logging
import time
from http.client import HTTPResponse
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit
from urllib.request import Request

from ontoeval_rdf.errors import EndpointError
from ontoeval_rdf.federation.checkpoint import Checkpoint
from ontoeval_rdf.federation.client import Client, refusal
from ontoeval_rdf.federation.walk import SECONDS_BETWEEN_NOTICES

log = logging.getLogger(__name__)

MAX_DUMP_BYTES = 8 << 30


def download(client: Client, checkpoint: Checkpoint) -> Path:
    """The whole file, in the checkpoint's folder, with the extensions that it has on the server."""
    file = checkpoint.folder / ("dump" + "".join(PurePosixPath(urlsplit(client.url).path).suffixes[-2:])[:20])
    edition = checkpoint.folder / "edition"

    def request() -> Request:
        # If-Range makes the server send all of the file if it has changed since the first part.
        size = file.stat().st_size if file.exists() else 0
        tag = edition.read_text() if size and edition.exists() else ""
        return Request(client.url, headers={"Range": f"bytes={size}-", "If-Range": tag} if tag else {})

    def save(response: HTTPResponse) -> bool:
        if response.status == 416 and edition.exists():
            edition.unlink()
            return False
        if response.status not in (200, 206) or response.headers.get_content_type() == "text/html":
            reply = client.reply(response)
            if reply.status == 200:
                raise EndpointError(
                    f'{client.url} is a web page ("{reply.excerpt}"). Give the address of the file.'
                )
            raise refusal(reply)
        if response.status == 200:
            file.write_bytes(b"")
            tag = response.headers.get("ETag", "")
            edition.write_text(tag if tag.startswith('"') else response.headers.get("Last-Modified", ""))
        elif not _continues(response, file):
            raise EndpointError(
                f"{client.url} sent a part of the file that was not asked for. Pass --restart."
            )
        _append(client, response, file)
        return True

    if not client.exchange(request, save):
        client.exchange(request, save)
    return file


def _continues(response: HTTPResponse, file: Path) -> bool:
    """Whether a partial response runs from the end of what is saved to the end of the file."""
    span, _, total = response.headers.get("Content-Range", "").partition("/")
    return file.exists() and total.isdigit() and span == f"bytes {file.stat().st_size}-{int(total) - 1}"


def _append(client: Client, response: HTTPResponse, file: Path) -> None:
    noticed = time.monotonic()
    with file.open("ab") as saved:
        for piece in client.pieces(response, MAX_DUMP_BYTES):
            try:
                saved.write(piece)
            except OSError as error:
                raise EndpointError(
                    f"cannot save {client.url} in {file.parent}: {error.strerror}."
                ) from error
            if time.monotonic() - noticed > SECONDS_BETWEEN_NOTICES:
                noticed = time.monotonic()
                log.info(f"Downloaded {saved.tell() >> 20:,} MB.")
