"""The organiser's page: what the `judges` commands do, as plain forms."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from shutil import make_archive
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from ontoeval_rdf.errors import UsageError
from ontoeval_rdf.evaluation.team.links import judge_link, revoke_judge
from ontoeval_rdf.evaluation.team.progress import team_progress
from ontoeval_rdf.evaluation.team.reservations import release_sheets
from ontoeval_rdf.evaluation.team.roster import add_judge, parse_share, set_overlap
from ontoeval_rdf.evaluation.team.sheets import export_sheets
from ontoeval_rdf.store.tokens import Right
from ontoeval_rdf.web.access import require
from ontoeval_rdf.web.bodies import Fields, read_form
from ontoeval_rdf.web.pages import page
from ontoeval_rdf.web.site import site_of

Action = Callable[[Request, Fields], Response]


def team_routes(base: str) -> list[BaseRoute]:
    actions = {
        "add": _add,
        "link": _link,
        "revoke": _revoke,
        "release": _release,
        "overlap": _overlap,
        "sheets": _sheets,
    }
    forms = (Route(f"{base}/{name}", _posted(action), methods=["POST"]) for name, action in actions.items())
    return [Route(base, _show), *forms]


def _show(request: Request, *, link: tuple[str, str] | None = None, problem: str = "") -> Response:
    require(request, Right.ORGANISER)
    evaluation = site_of(request).own_evaluation()
    return page(
        request,
        "judging/team.html",
        status=409 if problem else 200,
        path="/team",
        team=team_progress(evaluation),
        strata=evaluation.state().stratum_names,
        language=evaluation.language,
        link=link,
        problem=problem,
    )


def _posted(action: Action) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        require(request, Right.ORGANISER)
        try:
            return await run_in_threadpool(action, request, await read_form(request))
        except UsageError as error:
            return await run_in_threadpool(_show, request, problem=str(error))

    return respond


def _add(request: Request, form: Fields) -> Response:
    add_judge(
        site_of(request).evaluation,
        _name(form),
        strata=form.getlist("stratum"),
        language=form.get("language", ""),
        adjudicator="adjudicator" in form,
    )
    return _link(request, form)


def _link(request: Request, form: Fields) -> Response:
    site = site_of(request)
    return _show(request, link=(_name(form), judge_link(site.evaluation, _name(form), url=site.url)))


def _revoke(request: Request, form: Fields) -> Response:
    revoke_judge(site_of(request).evaluation, _name(form))
    return _back()


def _release(request: Request, form: Fields) -> Response:
    release_sheets(site_of(request).evaluation, [_name(form)])
    return _back()


def _overlap(request: Request, form: Fields) -> Response:
    set_overlap(site_of(request).evaluation, parse_share(f"{form.get('percent', '')}%"))
    return _back()


def _sheets(request: Request, form: Fields) -> Response:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "sheets"
        if not any(each.rows for each in export_sheets(site_of(request).own_evaluation(), folder)):
            raise UsageError("the sample has no open row for these judges.")
        archive = Path(make_archive(str(folder), "zip", folder)).read_bytes()
    return Response(
        archive,
        headers={"Content-Disposition": 'attachment; filename="sheets.zip"'},
        media_type="application/zip",
    )


def _name(form: Fields) -> str:
    return form.get("name", "").strip()


def _back() -> Response:
    return RedirectResponse("/team", 303)
