"""Between a request and the process that answers it."""

import os
from collections.abc import Callable, Iterator

from anyio import from_thread
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from ontoeval_rdf.web.sparql.sandbox import Output

_CHUNK = 1 << 20


def abandonment(request: Request) -> Callable[[], bool]:
    """Tells a worker thread whether the client has hung up."""
    return lambda: from_thread.run(request.is_disconnected)


def answer_response(output: Output) -> Response:
    """The stated length lets a client tell a broken connection from the end of the answer."""

    def chunks() -> Iterator[bytes]:
        with output.file:
            while chunk := output.file.read(_CHUNK):
                yield chunk

    length = os.fstat(output.file.fileno()).st_size
    return StreamingResponse(chunks(), headers={"Content-Length": str(length)}, media_type=output.media_type)
