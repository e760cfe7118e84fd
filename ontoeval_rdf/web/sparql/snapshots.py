"""Copies of a database that another process can open."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph as ox

from ontoeval_rdf.errors import StoreError
from ontoeval_rdf.store.embedded import EmbeddedStore
from ontoeval_rdf.store.protocol import Answer
from ontoeval_rdf.store.served import parsed_answer
from ontoeval_rdf.web.sparql.sandbox import Job, Sandbox

SNAPSHOTS = "snapshots"


class HeldStore(EmbeddedStore):
    """The database that `serve` holds. Its users' queries, such as strata, run in `sandbox`."""

    def __init__(self, folder: Path, sandbox: Sandbox) -> None:
        super().__init__(folder)
        self._sandbox = sandbox
        # Beside the database, since a snapshot is made of hard links. Those of a killed server go now.
        self._snapshots = folder.parent / SNAPSHOTS
        shutil.rmtree(self._snapshots, ignore_errors=True)

    @contextmanager
    def snapshot(self) -> Iterator[Path]:
        """A folder that holds the database as it is now."""
        try:
            self._snapshots.mkdir(exist_ok=True)
            with TemporaryDirectory(dir=self._snapshots, ignore_cleanup_errors=True) as folder:
                self.database.backup(copy := Path(folder) / "database")
                yield copy
        except OSError as error:
            raise StoreError(f"cannot run a query on a snapshot in {self._snapshots}: {error}") from error

    def own_query(
        self, query: str, graphs: Sequence[str]
    ) -> ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples:
        """One of our own queries, over those graphs or (for none) over all. Use the result on the calling thread."""
        return self._run(query, graphs) if graphs else self.database.query(query)

    def query(self, query: str, graphs: Sequence[str]) -> Answer:
        with self.snapshot() as snapshot:
            output = self._sandbox.run(Job(query, graphs, confined=False), snapshot)
        with output.file:
            return parsed_answer(output.file.read(), output.media_type)
