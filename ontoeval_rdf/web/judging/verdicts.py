"""The judging page and the adjudication page, and the requests that they make."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.team.desk import Desk
from ontoeval_rdf.evaluation.team.roster import Judge
from ontoeval_rdf.formats.relations import SKOS_NAMES, relation_iri
from ontoeval_rdf.model import Correspondence, Judgement, Role, Verdict
from ontoeval_rdf.store.records import instance
from ontoeval_rdf.web.judging.callers import endpoint, work_page
from ontoeval_rdf.web.judging.cards import item_cards, judgement_card
from ontoeval_rdf.web.judging.fields import Fields, checked_iri

#: One on screen, and enough behind it to outlast a slow answer.
HAND = 4
RECENT = 20


class VerdictRoutes:
    def __init__(self, evaluation: Evaluation, desk: Desk, role: Role) -> None:
        self._evaluation, self._desk, self._role = evaluation, desk, role
        self._adjudicating = role is Role.ADJUDICATOR

    def routes(self, base: str) -> list[BaseRoute]:
        table = [
            ("GET", "", self._page),
            ("POST", "/hand", self._hand),
            ("GET", "/verdicts", self._recent),
            ("PUT", "/verdicts/{id}", self._record),
            ("DELETE", "/verdicts/{id}", self._undo),
        ]
        return [
            Route(base + path, endpoint(handler, adjudicating=self._adjudicating), methods=[method])
            for method, path, handler in table
        ]

    def _page(self, request: Request, judge: Judge, fields: Fields) -> Response:
        return work_page(request, judge, "judge.html", adjudicating=self._adjudicating)

    def _hand(self, request: Request, judge: Judge, fields: Fields) -> Response:
        holding, size = [_correspondence(row) for row in fields.rows("holding", 3)], fields.size(HAND)
        if self._adjudicating:
            dealt = self._desk.deal_disputes(judge.name, holding, size=size)
        else:
            dealt = self._desk.deal(judge.name, holding, size=size, rest=fields.flag("rest"))
        new = [item for item in dealt.items if item.correspondence not in holding]
        return JSONResponse(
            {
                "hand": [item.correspondence for item in dealt.items],
                "items": item_cards(self._evaluation, new, judge.language),
                "progress": dealt.sample._asdict() if dealt.sample else None,
                "disputes": dealt.disputes,
            }
        )

    def _recent(self, request: Request, judge: Judge, fields: Fields) -> Response:
        count, recent = self._desk.given(judge.name, self._role, limit=RECENT)
        cards = item_cards(self._evaluation, [item for _, item in recent], judge.language)
        entries = [
            {
                "id": (judgement.iri or "").rpartition(":")[2],
                "item": card,
                "answer": judgement_card(judgement),
            }
            for (judgement, _), card in zip(recent, cards, strict=True)
        ]
        return JSONResponse({"count": count, "recent": entries})

    def _record(self, request: Request, judge: Judge, fields: Fields) -> Response:
        better = fields.choice("better_relation", SKOS_NAMES) if fields.has("better_relation") else None
        judgement = Judgement(
            _correspondence(fields.row("key", 3)),
            fields.choice("verdict", list(Verdict)),
            better_relation=better and relation_iri(better),
            comment=fields.comment(),
            role=self._role,
            iri=_judgement_iri(request),
        )
        if judgement.better_relation == judgement.correspondence.relation:
            raise InputError('"better_relation" must differ from the relation that is judged.')
        return JSONResponse({"saved": True}, 201 if self._desk.record(judge.name, judgement) else 200)

    def _undo(self, request: Request, judge: Judge, fields: Fields) -> Response:
        if not self._desk.undo(judge.name, _judgement_iri(request)):
            raise HTTPException(404, "You have given no verdict with that identifier.")
        return JSONResponse({"saved": True})


def _correspondence(row: list[str]) -> Correspondence:
    return Correspondence(*map(checked_iri, row))


def _judgement_iri(request: Request) -> str:
    """The page names each judgement, which is how a repeated request is known for one."""
    if not re.fullmatch("[0-9a-f]{32}", identifier := request.path_params["id"]):
        raise InputError("a judgement's identifier is 32 hexadecimal digits, in lower case.")
    return instance("judgement", identifier).value
