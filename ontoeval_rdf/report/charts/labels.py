"""Labels beside the points of a scatter chart, kept off each other and off the points."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from ontoeval_rdf.report.charts.drawing import element

#: The least width in pixels that the stylesheet gives a plot on paper or a desktop, and on a phone.
WIDE_PLOT, NARROW_PLOT = 610, 280
_PLOT_HEIGHT, _LETTER_WIDTH, _LINE_HEIGHT, _GAP = 290, 7, 12, 5
#: Right or left of the point, and how many pixels down; the corners first, as the error bars leave them free.
_PLACES = [(side, down) for down in (-9, 9, 0, -20, 20) for side in (1, -1)]


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlap(self, others: Iterable["_Box"]) -> float:
        return sum(
            max(0, min(self.right, other.right) - max(self.left, other.left))
            * max(0, min(self.bottom, other.bottom) - max(self.top, other.top))
            for other in others
        )


class Labels(NamedTuple):
    """`clear` tells whether every label found a free place."""

    texts: list[Markup]
    clear: bool


def place_labels(centres: Sequence[tuple[float, float]], labels: Sequence[str], width: int) -> Labels:
    """Give each label in turn its least crowded place. `centres` are in per cent from the top left."""
    pixels = [(x * width / 100, y * _PLOT_HEIGHT / 100) for x, y in centres]
    margins = [_Box(-1e6, -1e6, 0, 1e6), _Box(width + 16, -1e6, 1e6, 1e6)]
    taken = [*margins, *(_Box(x - 4, y - 4, x + 4, y + 4) for x, y in pixels)]
    texts, clear = [], True
    for (x, y), pixel, label in zip(centres, pixels, labels, strict=True):
        boxes = {place: _box(pixel, place, label) for place in _PLACES}
        crowding, _, (side, down) = min(
            (boxes[place].overlap(taken), n, place) for n, place in enumerate(_PLACES)
        )
        clear = clear and not crowding
        taken.append(boxes[side, down])
        anchor = "tag start" if side > 0 else "tag end"
        texts.append(
            element("text", label, x=f"{x:g}%", y=f"{y:g}%", dx=side * _GAP, dy=down + 4, class_=anchor)
        )
    return Labels(texts, clear)


def _box(centre: tuple[float, float], place: tuple[int, int], label: str) -> _Box:
    (x, y), (side, down) = centre, place
    left, right = sorted([x + side * _GAP, x + side * (_GAP + _LETTER_WIDTH * len(label))])
    return _Box(left, y + down - _LINE_HEIGHT / 2, right, y + down + _LINE_HEIGHT / 2)
