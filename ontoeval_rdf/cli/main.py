"""The entry point: global options, the list of commands, and how errors and notices reach the terminal."""

import logging
import sys
from typing import Annotated

import typer

from ontoeval_rdf.cli import index
from ontoeval_rdf.cli.options import Settings, new_app
from ontoeval_rdf.errors import OntoevalError

app = new_app("Evaluate thesaurus alignments from a few hundred judgements, with error bars that hold.")
app.add_typer(index.app, name="index")


@app.callback()
def settings(
    context: typer.Context,
    store: Annotated[
        str, typer.Option(envvar="ONTOEVAL_STORE", metavar="DIR|URL", help="A folder, or a SPARQL endpoint.")
    ] = "ontoeval-store",
    evaluation: Annotated[str, typer.Option(metavar="NAME", help="Which evaluation in the store.")] = "main",
    lang: Annotated[str, typer.Option(metavar="TAG", help="The language of labels.")] = "en",
    store_update_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where an outside store takes updates, if it is not found."),
    ] = None,
    store_graph_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Its Graph Store Protocol service, if it is not found.")
    ] = None,
    store_user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Your account there. Set ONTOEVAL_STORE_PASSWORD too.")
    ] = None,
) -> None:
    context.obj = Settings(store, evaluation, lang, store_update_url, store_graph_url, store_user)


def main() -> None:
    """Run the command line. Bad input exits 1 with one message and no traceback."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ontoeval_rdf").setLevel(logging.INFO)
    try:
        app()
    except OntoevalError as error:
        sys.exit(f"error: {error}")
