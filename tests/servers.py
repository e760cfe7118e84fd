"""Real SPARQL servers on loopback, each in a scratch folder.

Every test can ask for the `oxigraph` and `virtuoso` fixtures. The context managers give a server of its own.
"""

import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.needs import program

VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase

[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx

[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
NumberOfBuffers = 10000
MaxDirtyBuffers = 6000
MaxQueryMem = 200M
ThreadsPerQuery = 1
CaseMode = 2
DirsAllowed = .

[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerRoot = .
ServerThreads = 10
MaxKeepAlives = 10

[SPARQL]
ResultSetMaxRows = {row_cap}
MaxQueryExecutionTime = 0
"""


@dataclass(frozen=True)
class Server:
    """`url` is what a user gives to `--store`; `endpoint` answers queries from anyone."""

    url: str
    endpoint: str
    user: str | None = None
    password: str | None = None

    @property
    def environment(self):
        """The variables that point the command line at this server."""
        credentials = {"ONTOEVAL_STORE_USER": self.user, "ONTOEVAL_STORE_PASSWORD": self.password}
        return {"ONTOEVAL_STORE": self.url, **(credentials if self.user else {})}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _running(command, folder, port):
    log = Path(folder) / "output.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 180
            while not _listens(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield
        finally:
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def oxigraph_server(folder, *options):
    """An empty `oxigraph serve`, in memory."""
    port = free_port()
    executable = program("oxigraph", str(Path(sys.executable).with_name("oxigraph")))
    with _running([executable, "serve", "--bind", f"127.0.0.1:{port}", *options], folder, port):
        yield Server(f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port}/query")


@contextmanager
def virtuoso_server(folder, row_cap=10_000):
    """A new Virtuoso database, with the row cap of Virtuoso's own ini and the account that it starts with."""
    executable = program("virtuoso-t")
    port = free_port()
    ini = VIRTUOSO_INI.format(sql_port=free_port(), http_port=port, row_cap=row_cap)
    (Path(folder) / "virtuoso.ini").write_text(ini)
    with _running([executable, "+foreground", "+configfile", "virtuoso.ini"], folder, port):
        yield Server(f"http://127.0.0.1:{port}/sparql", f"http://127.0.0.1:{port}/sparql", "dba", "dba")


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


@contextmanager
def scripted_server(respond):
    """The URL of a server that answers with `respond(request)`: (status, headers, bytes or an iterator of them)."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = respond(Request(self.command, self.path, self.headers, sent))
            whole = isinstance(body, bytes)
            try:
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers if whole else headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                for piece in [body] if whole else body:
                    self.wfile.write(piece)
            except ConnectionError:
                pass  # The client gave up, as some tests mean it to.

        do_GET = do_POST = do_PUT = do_DELETE = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    with oxigraph_server(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    with virtuoso_server(tmp_path_factory.mktemp("virtuoso"), row_cap=1_000) as server:
        yield server
