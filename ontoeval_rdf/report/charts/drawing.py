"""What every chart is made of: escaped elements, and axes with round ticks."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

_MOST_COUNTED = 15


def element(tag: str, *children: str, **attributes: object) -> Markup:
    """An element. Children that are not `Markup` are escaped. `class_` gives class, `a_b` gives a-b."""
    pairs = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(value)}"' for name, value in attributes.items()
    )
    return Markup(f"<{tag}{pairs}>{''.join(map(escape, children))}</{tag}>")


def picture(description: str, *children: str, **attributes: object) -> Markup:
    """An SVG that a screen reader announces by its description."""
    return element("svg", element("title", description), *children, role="img", **attributes)


def as_percent(tick: float) -> str:
    return f"{tick * 100:g}%".replace("-", "−")


def as_number(tick: float) -> str:
    return f"{tick:,.10g}".replace("-", "−")


@dataclass(frozen=True)
class Axis:
    """What an axis measures and how its ticks read. It spans the data, and also the values in `include`."""

    title: str = ""
    tick: Callable[[float], str] = as_percent
    include: tuple[float, ...] = ()
    whole_numbers: bool = False

    def scale(self, values: Iterable[float]) -> "Scale":
        """At most six round ticks that enclose the values; or each of a short run of whole numbers.

        >>> Axis().scale([0.62, 0.97]).ticks
        [0.6, 0.7, 0.8, 0.9, 1.0]
        """
        data = [*values, *self.include] or [0.0, 1.0]
        low, high = min(data), max(data)
        if high - low < 1e-9:
            room = 1 if self.whole_numbers else 0.05
            low, high = (low - room, high) if low >= room or low < 0 else (low, high + room)
        if self.whole_numbers and high - low < _MOST_COUNTED:
            return Scale(range(math.floor(low), math.ceil(high) + 1))
        unit = 10.0 ** math.floor(math.log10((high - low) / 5))
        for multiple in (1, 2, 5, 10, 20):
            step = unit * multiple
            first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
            if last - first <= 5:
                break
        return Scale([round(index * step, 12) for index in range(first, last + 1)])


@dataclass(frozen=True)
class Scale:
    """Places values between the first tick (0) and the last (100)."""

    ticks: Sequence[float]

    def place(self, value: float) -> float:
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)

    def across(self, value: float) -> str:
        return f"{self.place(value):g}%"

    def down(self, value: float) -> str:
        return f"{100 - self.place(value):g}%"
