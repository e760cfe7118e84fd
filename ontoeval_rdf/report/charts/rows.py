"""Charts with one labelled row for each thing. The labels are HTML, so that long ones wrap."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from ontoeval_rdf.model import Interval
from ontoeval_rdf.report import numbers
from ontoeval_rdf.report.charts.drawing import Axis, Scale, element, picture


class IntervalRow(NamedTuple):
    """`value` is printed beside the row; by default it is the interval in per cent."""

    label: str
    interval: Interval | None
    value: str = ""


def interval_chart(rows: Sequence[IntervalRow], axis: Axis, *, mark: float | None = None) -> Markup:
    """A forest plot: a dot for each estimate, a line for its interval, and an upright line at `mark`."""
    ends = [end for row in rows if row.interval for end in (row.interval.low, row.interval.high)]
    scale = axis.scale(ends if mark is None else [*ends, mark])
    backdrop = _grid(scale) + (_upright(scale, mark, "mark") if mark is not None else "")
    lines = (
        _row(label, value or numbers.estimate(interval), backdrop + _whisker(scale, interval))
        for label, interval, value in rows
    )
    return _chart(lines, axis, scale)


def _chart(rows: Iterable[Markup], axis: Axis, scale: Scale) -> Markup:
    ticks = [element("text", axis.tick(tick), x=scale.across(tick), y=15) for tick in scale.ticks]
    title = element("text", axis.title, x="50%", y=33, class_="title")
    footer = element("svg", *ticks, title, class_="axis", aria_hidden="true")
    return element("div", *rows, footer, class_="rows")


def _row(label: str, value: str, drawing: Markup) -> Markup:
    return element(
        "div",
        element("span", label, class_="label"),
        picture(f"{label}: {value}", drawing),
        element("span", value, class_="value"),
    )


def _grid(scale: Scale) -> Markup:
    return Markup().join(_upright(scale, tick, "grid") for tick in scale.ticks)


def _upright(scale: Scale, value: float, kind: str) -> Markup:
    return element("line", x1=scale.across(value), x2=scale.across(value), y2="100%", class_=kind)


def _whisker(scale: Scale, interval: Interval | None) -> Markup:
    if interval is None:
        return Markup()
    low, high = scale.across(interval.low), scale.across(interval.high)
    line = element("line", x1=low, x2=high, y1="50%", y2="50%", class_="whisker")
    return line + element("circle", cx=scale.across(interval.estimate), cy="50%", r=4, class_="dot")
