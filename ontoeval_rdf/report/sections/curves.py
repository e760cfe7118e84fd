"""What a curator could publish: the consensus of the systems, or one system above a confidence."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from ontoeval_rdf.evaluation.results import CurvePoint, Results, SystemResult
from ontoeval_rdf.report import numbers
from ontoeval_rdf.report.charts.drawing import Axis, as_number
from ontoeval_rdf.report.charts.plane import Series, legend, line_chart, panels
from ontoeval_rdf.report.document import Block, Details, Figure, Paragraph, Section, Table
from ontoeval_rdf.report.standings import Standing

_BANDS = "The bands are 95% intervals for each point alone."


def curves_section(results: Results, ranked: Sequence[Standing]) -> Section | None:
    # With one system the pool is its own alignment, and pool recall is the share of its correct ones kept.
    kept = "Pool recall" if len(results.systems) > 1 else "Correct ones kept"
    parts = [*_consensus(results.consensus), *_thresholds([standing.system for standing in ranked], kept)]
    introduction = Paragraph("A stricter choice of correspondences gives up some correct ones for precision.")
    return Section("What to publish", [introduction, *parts]) if parts else None


def best_balance(curve: Sequence[CurvePoint]) -> CurvePoint | None:
    return max((point for point in curve if balance(point) > 0), key=balance, default=None)


def balance(choice: CurvePoint | SystemResult) -> float:
    """The harmonic mean of estimated precision and pool recall."""
    if not (choice.precision and choice.pool_recall and choice.precision.estimate):
        return 0
    precision, recall = choice.precision.estimate, choice.pool_recall.estimate
    return 2 * precision * recall / (precision + recall)


def _drawable(curve: Sequence[CurvePoint]) -> bool:
    return sum(point.precision is not None for point in curve) > 1


def _consensus(curve: Sequence[CurvePoint]) -> Iterator[Block]:
    if _drawable(curve):
        axis = Axis("Found by at least this many systems", as_number, whole_numbers=True)
        chart = _chart(curve, axis, "Pool recall", "the consensus alignments") + legend(
            ["Precision", "Pool recall"]
        )
        yield Section(
            "Where systems agree", [Figure(chart, _BANDS), _table(curve, "Found by at least", "Pool recall")]
        )


def _thresholds(systems: Sequence[SystemResult], kept: str) -> Iterator[Block]:
    curves = {
        system.name: system.confidence_curve for system in systems if _drawable(system.confidence_curve)
    }
    if not curves:
        return
    axis = Axis("Confidence at least", as_number)
    charts = {name: _chart(curve, axis, kept, f"{name} above a confidence") for name, curve in curves.items()}
    tables = {name: _table(curve, axis.title, kept) for name, curve in curves.items()}
    key = legend(["Precision", kept])
    if len(systems) == 1:
        blocks: list[Block] = [Figure(Markup().join(charts.values()) + key, _BANDS), *tables.values()]
    else:
        omitted = " Systems whose confidences do not vary are left out." if len(curves) < len(systems) else ""
        caption = f"{_BANDS} Each system has its own scale of confidence.{omitted}"
        folded = Details(
            "The thresholds in numbers", [Section(name, [table]) for name, table in tables.items()]
        )
        blocks = [Figure(panels(charts.items()) + key, caption), folded]
    yield Section("Above a confidence threshold", blocks)


def _chart(curve: Sequence[CurvePoint], axis: Axis, kept: str, subject: str) -> Markup:
    series = [
        Series("Precision", [(point.threshold, point.precision) for point in curve if point.precision]),
        Series(kept, [(point.threshold, point.pool_recall) for point in curve if point.pool_recall]),
    ]
    description = f"Precision and {kept.lower()} of {subject}. A table gives the numbers."
    return line_chart(series, axis, Axis(include=(0, 1)), description=description, keyed=False)


def _table(curve: Sequence[CurvePoint], threshold: str, kept: str) -> Table:
    rows = [
        (
            as_number(point.threshold),
            numbers.count(point.size),
            numbers.estimate(point.precision),
            numbers.estimate(point.pool_recall),
        )
        for point in curve
    ]
    return Table([threshold, "Kept", "Precision", kept], rows)
