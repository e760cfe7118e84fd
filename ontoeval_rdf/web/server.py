"""Running the service."""

import socket

import uvicorn

from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.store.tokens import Tokens, new_token
from ontoeval_rdf.web.app import create_app
from ontoeval_rdf.web.policy import Policy
from ontoeval_rdf.web.site import Site


def serve(evaluation: Evaluation, *, host: str = "127.0.0.1", port: int = 8000) -> None:
    listener = socket.create_server((host, port))
    url = f"http://{host}:{listener.getsockname()[1]}"
    site = Site(evaluation, Tokens(evaluation.store, evaluation.name), Policy(host), url, new_token())
    print(f"Serving at {url}\nOrganiser's link: {site.link(site.organiser_token)}", flush=True)
    uvicorn.Server(uvicorn.Config(create_app(site), access_log=False, log_level="warning")).run([listener])
