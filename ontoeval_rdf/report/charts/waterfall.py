"""A chart of paired differences: one bar for each, from the largest gain to the largest loss."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from ontoeval_rdf.report.charts.drawing import Axis, Scale, element, picture

#: Bars that a reader could count are drawn apart. More are merged where they look the same.
MOST_SEPARATE = 30


def waterfall_chart(
    differences: Sequence[float], across: str, axis: Axis, *, slots: int, description: str
) -> Markup:
    """`across` is the title of the horizontal axis. Charts with room for as many `slots` compare well."""
    scale = axis.scale([0, *differences])
    grid = (
        element(
            "line", y1=scale.down(tick), y2=scale.down(tick), x2="100%", class_="grid" if tick else "mark"
        )
        + element("text", axis.tick(tick), x=-8, y=scale.down(tick), dy=4, class_="end")
        for tick in scale.ticks
    )
    titles = (
        element("text", axis.title, x=-40, y=-14, class_="title start"),
        element("text", across, x="50%", y="100%", dy=22, class_="title"),
    )
    return element(
        "div", picture(description, *grid, *_bars(differences, scale, slots), *titles), class_="plane"
    )


def _bars(differences: Sequence[float], scale: Scale, slots: int) -> Iterator[Markup]:
    places = [round(scale.place(value), 1) for value in sorted(differences, reverse=True)]
    separate = slots <= MOST_SEPARATE
    runs = (
        [(place, 1) for place in places] if separate else [(p, len(list(run))) for p, run in groupby(places)]
    )
    step, zero, drawn = 100 / max(slots, 10), scale.place(0), 0
    for place, count in runs:
        yield element(
            "rect",
            x=f"{drawn * step:.3f}%",
            width=f"{count * step * (0.8 if separate else 1):.3f}%",
            y=f"{100 - max(place, zero):.2f}%",
            height=f"{abs(place - zero):.2f}%",
            class_="bar" if place >= zero else "bar series-2",
            shape_rendering="auto" if separate else "crispEdges",
        )
        drawn += count
