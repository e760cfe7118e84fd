"""A fixture for each kind of store, emptied before every test."""

import pytest

from ontoeval_rdf.store.embedded import EmbeddedStore
from ontoeval_rdf.store.remote import RemoteStore
from ontoeval_rdf.store.remote_address import StoreAddress


def emptied(server):
    store = RemoteStore(StoreAddress(server.url, user=server.user, password=server.password))
    for graph in store.graphs():
        store.drop(graph)
    return store


@pytest.fixture(params=["embedded", "oxigraph", "virtuoso"])
def any_store(request):
    return (
        EmbeddedStore(None)
        if request.param == "embedded"
        else emptied(request.getfixturevalue(request.param))
    )
