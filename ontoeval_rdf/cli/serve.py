"""`serve`."""

import typer

from ontoeval_rdf.cli.options import new_app, opened

app = new_app()


@app.command()
def serve(context: typer.Context, host: str = "127.0.0.1", port: int = 8000) -> None:
    """Serve the judging pages, the live report and /sparql."""
    from ontoeval_rdf.web import server

    with opened(context, create=True) as evaluation:
        server.serve(evaluation, host=host, port=port)
