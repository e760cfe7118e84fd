"""The service's routes, put together."""

from collections.abc import Iterable

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ontoeval_rdf.report.html import stylesheet
from ontoeval_rdf.web.access import join, leave
from ontoeval_rdf.web.failures import EXPECTED, as_page_or_text
from ontoeval_rdf.web.shield import Shield
from ontoeval_rdf.web.site import Site


def create_app(site: Site, more: Iterable[BaseRoute] = ()) -> Starlette:
    from ontoeval_rdf.web.judging.routes import judging_routes

    routes = [
        *more,
        *judging_routes(site),
        Route("/join/{token}", join),
        Route("/leave", leave, methods=["POST"]),
        Route("/static/theme.css", _theme),
        Mount("/static", StaticFiles(packages=[("ontoeval_rdf.web", "static")])),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(Shield, site.policy)],
        exception_handlers=dict.fromkeys(EXPECTED, as_page_or_text),
    )
    app.state.site = site
    return app


async def _theme(request: Request) -> Response:
    return Response(str(stylesheet("theme.css")), media_type="text/css")
