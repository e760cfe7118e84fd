"""The format version of a store: a newer one is refused, an older one is migrated."""

from collections.abc import Callable, Mapping

from ontoeval_rdf.errors import StoreError
from ontoeval_rdf.store.graphs import CATALOGUE_GRAPH
from ontoeval_rdf.store.protocol import Pattern, Store
from ontoeval_rdf.store.records import Records, instance, statements, term

FORMAT_VERSION = 1
STORE = instance("store")

#: The step from each earlier version to the next. A crash may come between a step and the record of it,
#: so a step must be safe to run twice.
MIGRATIONS: Mapping[int, Callable[[Store], None]] = {}


def stored_version(store: Store) -> int | None:
    """None for a store that we have never written to."""
    text = Records(store, CATALOGUE_GRAPH).about(STORE).text("oe:formatVersion")
    return int(text) if text else None


def check_readable(version: int) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"the store has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade ontoeval-rdf. Nothing was changed."
        )


def migrate(store: Store, version: int) -> None:
    """Bring a store of that version up to date."""
    check_readable(version)
    for step in range(version, FORMAT_VERSION):
        MIGRATIONS[step](store)
        record_version(store, step + 1)


def record_version(store: Store, version: int) -> None:
    described = statements(
        CATALOGUE_GRAPH, STORE, {"rdf:type": term("oe:Store"), "oe:formatVersion": version}
    )
    store.change(described, [Pattern(CATALOGUE_GRAPH, STORE, term("oe:formatVersion"))])
