"""Sockets, and the HTTP server on them."""

import signal
import socket
from collections.abc import Callable, Mapping
from threading import Event
from types import FrameType

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from ontoeval_rdf.errors import UsageError
from ontoeval_rdf.web.bodies import LARGEST_BODY

#: How long requests under way get to finish, once a signal has come.
GRACE_SECONDS = 8


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise UsageError(
            f"cannot listen on {host}, port {port}: {reason}. Choose another --host or --port."
        ) from error
    # Inherited by each connection. Without it, a reply written in two parts waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def port_of(listener: socket.socket) -> int:
    return int(listener.getsockname()[1])


def run(apps: Mapping[socket.socket, ASGIApp], closing: Event, ready: Callable[[], None]) -> None:
    """Serve each app on its socket until SIGINT or SIGTERM, which sets `closing`."""
    by_address = {listener.getsockname()[:2]: app for listener, app in apps.items()}
    first = next(iter(apps.values()))

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        # A socket on all interfaces reports the one that was used, and only the first may be such a socket.
        await by_address.get(tuple(scope["server"]), first)(scope, receive, send)

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            # Unlike uvicorn's own handler, this does not raise the signal again, which would skip our cleaning up.
            closing.set()
            self.should_exit = True

    # No access log, because personal links hold tokens.
    config = uvicorn.Config(
        dispatch,
        lifespan="off",
        ws="none",
        http="h11",
        h11_max_incomplete_event_size=2 * LARGEST_BODY,
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = Server(config)
    earlier = {each: signal.signal(each, server.handle_exit) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        ready()
        server.run(list(apps))
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
