"""The entry point: global options, the list of commands, and how errors and notices reach the terminal."""

import gc
import logging
import sys
from typing import Annotated

import typer

from ontoeval_rdf.cli import (
    demo,
    export,
    fetch,
    index,
    judge,
    judges,
    load,
    query,
    readers,
    recall,
    report,
    sample,
    score,
    serve,
    setup,
    simulate,
    status,
    trials,
    validate,
)
from ontoeval_rdf.cli.options import Settings, new_app
from ontoeval_rdf.errors import OntoevalError

app = new_app("Evaluate thesaurus alignments from a few hundred judgements, with error bars that hold.")
app.add_typer(demo.app)
app.add_typer(status.app)
app.add_typer(load.app, name="load")
app.add_typer(fetch.app)
app.add_typer(load.remove, name="remove")
app.add_typer(setup.app)
app.add_typer(sample.app)
app.add_typer(judge.app, name="judge")
app.add_typer(judges.app, name="judges")
app.add_typer(judge.retraction)
app.add_typer(report.app)
app.add_typer(query.app)
app.add_typer(serve.app)
app.add_typer(readers.app, name="readers")
export.app.add_typer(judges.exports)
app.add_typer(export.app, name="export")
app.add_typer(export.restoring)
app.add_typer(validate.app)
app.add_typer(score.app)
app.add_typer(simulate.app)
app.add_typer(recall.app, name="recall")
app.add_typer(trials.app, name="trials")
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
    # Commands build millions of tuples and hardly a cycle, so the collector need not look every 700.
    gc.set_threshold(200_000)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ontoeval_rdf").setLevel(logging.INFO)
    try:
        app()
    except OntoevalError as error:
        sys.exit(f"error: {error}")
    except SystemExit as ending:
        # typer exits 2 on a wrong option, which is bad input like any other.
        sys.exit(1 if ending.code == 2 else ending.code)
