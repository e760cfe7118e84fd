"""The recall worksheet as a page, and the requests that it makes."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from ontoeval_rdf.evaluation.recall.answers import Key
from ontoeval_rdf.evaluation.recall.thesauri import OTHER, SIDES
from ontoeval_rdf.evaluation.team.recall_desk import RecallDesk
from ontoeval_rdf.evaluation.team.roster import Judge
from ontoeval_rdf.formats.worksheets import WorksheetItem
from ontoeval_rdf.web.judging.callers import endpoint, work_page
from ontoeval_rdf.web.judging.cards import Json, concept_card
from ontoeval_rdf.web.judging.fields import Fields

#: A concept takes a minute, so one behind the one on screen is enough.
HAND = 2


class RecallRoutes:
    def __init__(self, desk: RecallDesk) -> None:
        self._desk = desk

    def routes(self, base: str) -> list[BaseRoute]:
        return [
            Route(base, endpoint(self._page)),
            Route(f"{base}/hand", endpoint(self._hand), methods=["POST"]),
            Route(f"{base}/answers", endpoint(self._record), methods=["POST"]),
            Route(f"{base}/search", endpoint(self._search)),
        ]

    def _page(self, request: Request, judge: Judge, fields: Fields) -> Response:
        return work_page(request, judge, "recall.html")

    def _hand(self, request: Request, judge: Judge, fields: Fields) -> Response:
        dealt = self._desk.deal(
            judge.name, [_key(row) for row in fields.rows("holding", 2)], size=fields.size(HAND)
        )
        progress = dealt.progress._asdict() if dealt.progress.total else None
        return JSONResponse({"hand": dealt.hand, "items": [*map(_card, dealt.items)], "progress": progress})

    def _record(self, request: Request, judge: Judge, fields: Fields) -> Response:
        matches = [(relation, iri) for relation, iri in fields.rows("matches", 2)]
        key = _key(fields.row("key", 2))
        self._desk.record(judge.name, key, matches, unsure=fields.flag("unsure"), comment=fields.comment())
        return JSONResponse({"saved": True})

    def _search(self, request: Request, judge: Judge, fields: Fields) -> Response:
        """`side` is that of the concept being mapped: the search is in the other thesaurus."""
        side = Fields(request.query_params).choice("side", SIDES)
        found = self._desk.search(judge.name, request.query_params.get("text", ""), OTHER[side])
        return JSONResponse({"concepts": [*map(concept_card, found)]})


def _key(row: list[str]) -> Key:
    return Fields({"side": row[0]}).choice("side", SIDES), row[1]


def _card(item: WorksheetItem) -> Json:
    # Without the relation of a candidate, which would tell that a system proposed it.
    candidates = dict.fromkeys(each.concept for each in item.candidates)
    return {
        "key": (item.side, item.concept.iri),
        "concept": concept_card(item.concept),
        "candidates": [*map(concept_card, candidates)],
    }
