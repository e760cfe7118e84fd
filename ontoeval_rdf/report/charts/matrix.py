"""Who beats whom, as a grid."""

from collections.abc import Sequence

from markupsafe import Markup

from ontoeval_rdf.report import numbers
from ontoeval_rdf.report.charts.drawing import element
from ontoeval_rdf.report.standings import Duel, Outcome, Standing

_SIGNS = {
    Outcome.BETTER: ("▲", "more precise than"),
    Outcome.WORSE: ("▼", "less precise than"),
    Outcome.TIED: ("=", "exactly as precise as"),
    Outcome.OPEN: ("?", "not told apart from"),
}
#: Up to this many systems, a cell has room for the difference itself.
_ROOMY = 7


def duel_matrix(ranked: Sequence[Standing]) -> Markup:
    """A row and a column for each system; a cell says how the row's system stands to the column's."""
    roomy = len(ranked) <= _ROOMY
    head = element("tr", element("td"), *(element("th", str(s.place), scope="col") for s in ranked))
    body = element("tbody", *(_row(standing, roomy) for standing in ranked))
    size = "roomy" if roomy else "dense" if len(ranked) > 20 else ""
    grid = element("table", element("thead", head), body, class_=f"matrix {size}".strip())
    present = {duel.outcome for standing in ranked for duel in standing.duels}
    keys = [
        element("li", element("b", sign, class_=f"key {outcome}"), f" {words} the column’s system")
        for outcome, (sign, words) in _SIGNS.items()
        if outcome in present
    ]
    return element("div", grid, class_="scroll", tabindex=0) + element("ul", *keys, class_="legend")


def _row(standing: Standing, roomy: bool) -> Markup:
    cells = [_cell(duel, roomy) for duel in standing.duels]
    cells.insert(standing.place - 1, element("td"))
    name = element("div", element("b", str(standing.place)), " ", standing.name, title=standing.name)
    return element("tr", element("th", name, scope="row"), *cells)


def _cell(duel: Duel, roomy: bool) -> Markup:
    sign, words = _SIGNS[duel.outcome]
    gap = element("span", " " + numbers.points(duel.difference.estimate)) if roomy and duel.difference else ""
    return element("td", sign, gap, class_=duel.outcome, title=f"{words} {duel.opponent}")
