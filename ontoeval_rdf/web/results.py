"""The pages for those who may see results: the home page, the live report and the query page."""

import re
from base64 import b64encode
from hashlib import sha256

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ontoeval_rdf.evaluation.precision.estimates import evaluate
from ontoeval_rdf.evaluation.queries.querying import stock_queries
from ontoeval_rdf.evaluation.status import status_of
from ontoeval_rdf.report.output import render_report
from ontoeval_rdf.vocab import PREFIXES
from ontoeval_rdf.web.access import caller, require_reader
from ontoeval_rdf.web.pages import page, rendered
from ontoeval_rdf.web.shield import CONTENT_POLICY
from ontoeval_rdf.web.site import Site
from ontoeval_rdf.web.turns import Turns

PATIENCE_SECONDS = 120
_DOWNLOADS = {"html": "text/html", "json": "application/json", "md": "text/markdown", "csv": "text/csv"}


def result_routes(site: Site) -> list[Route]:
    evaluation = site.own_evaluation()
    # One at a time, since estimating competes with the judges' requests for the interpreter.
    turns = Turns(1, PATIENCE_SECONDS)

    async def home(request: Request) -> Response:
        if caller(request).is_judge:
            return RedirectResponse("/judge", 303)
        require_reader(request)
        return page(request, "home.html", found=await turns.run(lambda: status_of(evaluation)), url=site.url)

    async def report(request: Request) -> Response:
        require_reader(request)
        return _framed(request, await turns.run(lambda: render_report(evaluate(evaluation))))

    async def download(request: Request) -> Response:
        require_reader(request)
        format = request.path_params["format"]
        if format not in _DOWNLOADS:
            raise HTTPException(404, f"The report comes as {', '.join(_DOWNLOADS)}.")
        text = await turns.run(lambda: render_report(evaluate(evaluation), format))
        return Response(
            text, 200, {"Content-Disposition": f"attachment; filename=report.{format}"}, _DOWNLOADS[format]
        )

    return [
        Route("/", home),
        Route("/report", report),
        Route("/report.{format}", download),
        Route("/query", _query_page),
    ]


def _query_page(request: Request) -> Response:
    require_reader(request)
    return page(request, "query.html", queries=stock_queries(), prefixes=PREFIXES)


def _framed(request: Request, report: str) -> Response:
    """The report, which is a page in its own right, under the site's navigation."""
    style = re.search(r"<style>(.*?)</style>", report, re.DOTALL)
    assert style
    digest = b64encode(sha256(style[1].encode()).digest()).decode()
    # The charts place their marks with style attributes. The report needs no script.
    policy = CONTENT_POLICY.replace(
        "script-src 'self'; style-src 'self'",
        f"style-src 'self' 'sha256-{digest}'; style-src-attr 'unsafe-inline'",
    )
    head = '<link rel="icon" href="/static/icon.svg">\n<link rel="stylesheet" href="/static/report.css">\n'
    body = rendered(request, "report.html", formats=_DOWNLOADS)
    framed = report.replace("</head>\n<body>", f"{head}</head>\n<body>\n{body}", 1)
    return HTMLResponse(framed, headers={"Content-Security-Policy": policy})
