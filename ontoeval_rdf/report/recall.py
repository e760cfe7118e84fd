"""The report's section on recall, and its table for spreadsheets."""

from collections.abc import Iterator, Mapping, Sequence

from ontoeval_rdf.evaluation.recall.progress import PlanProgress
from ontoeval_rdf.evaluation.recall.results import Kind, Missed, RecallMeasure, RecallResults, SystemRecall
from ontoeval_rdf.evaluation.results import Comparison
from ontoeval_rdf.model import Interval, local_name
from ontoeval_rdf.report import numbers
from ontoeval_rdf.report.charts.drawing import Axis
from ontoeval_rdf.report.charts.plane import Point, scatter_chart
from ontoeval_rdf.report.charts.rows import IntervalRow, interval_chart
from ontoeval_rdf.report.document import (
    Aside,
    Block,
    Caution,
    Details,
    Figure,
    Link,
    Paragraph,
    Section,
    Strong,
    Table,
    Text,
)

TITLES: Mapping[Kind, str] = {
    "complete gold set": "Recall against a complete gold set",
    "sampled": "Sampled recall",
    "topic": "Topic recall",
    "partial gold set": "Recall against a partial gold set",
}
_MEANING = (
    "Recall is a system’s share of all correct correspondences, including those that no system found; pool "
    "recall leaves those out. F1 is the harmonic mean of precision and recall. Brackets give 95% intervals."
)


def recall_section(results: RecallResults) -> Section:
    blocks: list[Block] = [Paragraph(_MEANING), *map(Caution, results.warnings)]
    blocks += [Section(TITLES[measure.kind], list(_measure(measure))) for measure in results.measures]
    if results.progress:
        blocks.append(Details("How far the judges are with the concepts", [progress_table(results.progress)]))
    return Section("Recall", blocks)


def recall_finding(results: RecallResults) -> Text:
    measure = results.best
    known = [system for system in _ranked(measure.systems) if system.recall] if measure else []
    if not measure or not known:
        return Strong("Recall cannot be estimated yet:"), " too few matches have been listed."
    first, last = (f"{numbers.estimate(each.recall)} for {each.name}" for each in (known[0], known[-1]))
    span = f"is {first}" if len(known) == 1 else f"runs from {last} to {first}"
    return Strong(f"{TITLES[measure.kind]} {span}."), f" {unfound_sentence(measure)}"


def unfound_sentence(measure: RecallMeasure) -> str:
    scope = {"topic": " in the topics", "partial gold set": " in the gold set"}.get(measure.kind, "")
    correct, unfound = _amount(measure.correct), _amount(measure.unfound)
    return f"Of {correct} correct correspondences{scope}, every system missed {unfound}."


def system_table(systems: Sequence[SystemRecall], caption: str = "") -> Table:
    rows = [
        (each.name, *map(numbers.estimate, (each.recall, each.f1, each.precision)))
        for each in _ranked(systems)
    ]
    columns = 4 if any(each.f1 or each.precision for each in systems) else 2
    return Table(["System", "Recall", "F1", "Precision"][:columns], [row[:columns] for row in rows], caption)


def progress_table(progress: Sequence[PlanProgress]) -> Table:
    rows = [
        (each.name, *map(numbers.count, (each.concepts, each.matched, each.no_match, each.unsure, each.open)))
        for each in progress
    ]
    return Table(["Sample or topic", "Concepts", "Matched", "No match", "Unsure", "Not looked at"], rows)


def _measure(measure: RecallMeasure) -> Iterator[Block]:
    yield Paragraph(f"{_basis(measure)} {unfound_sentence(measure)}")
    if measure.listed:
        note = (
            "Precision here comes from the same concepts as recall, not from the sample of correspondences."
        )
        separate = measure.kind in ("sampled", "topic")
        yield system_table(measure.systems, note if separate else "")
        yield _figure(measure)
    yield Paragraph(" ".join(measure.caveats))
    if measure.comparisons:
        yield _comparisons(measure.comparisons)
    if len(measure.strata) > 1:
        yield _strata(measure)
    if measure.unfound_examples:
        yield Details(
            "Correct correspondences that no system found", [_examples(measure.unfound_examples, 0)]
        )
    if missing := [each for each in _ranked(measure.systems) if each.missed and len(measure.systems) > 1]:
        blocks = [block for each in missing for block in _missed(measure, each)]
        yield Details("Examples of what each system missed", blocks)


def _basis(measure: RecallMeasure) -> str:
    concepts, listed = numbers.counted(measure.concepts, "concept"), numbers.count(measure.listed)
    judges = f" The answers are from {numbers.listed(measure.judges)}."
    if measure.kind == "sampled":
        return f"Every correct match was listed for {concepts} drawn at random: {listed} in all.{judges}"
    if measure.kind == "topic":
        topics = numbers.listed([f"“{name}”" for name in measure.basis])
        return (
            f"Every correct match in the whole other thesaurus was listed for {concepts} on {topics}.{judges}"
        )
    return f"The gold set is {numbers.listed(measure.basis)}."


def _figure(measure: RecallMeasure) -> Figure:
    ranked = _ranked(measure.systems)
    points = [
        Point(each.name, each.recall, each.precision) for each in ranked if each.recall and each.precision
    ]
    if not points:
        rows = [IntervalRow(each.name, each.recall) for each in ranked]
        return Figure(interval_chart(rows, Axis("Recall")), "Recall, with 95% intervals.")
    chart = scatter_chart(points, Axis("Recall"), Axis("Precision"), description="Precision against recall")
    return Figure(chart, "Precision against recall, with 95% intervals. The upper right is best.")


def _comparisons(comparisons: Sequence[Comparison]) -> Details:
    rows = [
        (
            each.a,
            each.b,
            numbers.points(each.difference.estimate) if each.difference else numbers.UNKNOWN,
            numbers.point_bounds(each.difference),
            numbers.p_value(each.p_value),
            (each.a if each.difference.estimate > 0 else each.b)
            if each.significant and each.difference
            else "unclear",
        )
        for each in comparisons
    ]
    differing = sum(each.significant for each in comparisons)
    caption = "Recall of A less recall of B in percentage points, paired on the same concepts."
    table = Table(["A", "B", "Difference", "95% interval", "Holm’s p", "Higher"], rows, caption, "llrrrl")
    return Details(
        f"Paired comparisons: recall differs in {differing} of {numbers.counted(len(rows), 'pair')}", [table]
    )


def _strata(measure: RecallMeasure) -> Details:
    blocks: list[Block] = []
    for each in measure.strata:
        listed = numbers.counted(each.listed, "correct correspondence")
        blocks.append(Paragraph((Strong(each.name), f": {listed} listed.")))
        blocks += [system_table(each.systems)] if each.listed else []
    return Details(f"Recall and F1 by {'topic' if measure.kind == 'topic' else 'stratum'}", blocks)


def _missed(measure: RecallMeasure, system: SystemRecall) -> Iterator[Block]:
    missed = numbers.count(measure.listed - system.hits)
    yield Paragraph((Strong(system.name), f" missed {missed} of the {numbers.count(measure.listed)} listed."))
    yield _examples(system.missed, len(measure.systems))


def _examples(examples: Sequence[Missed], systems: int) -> Table:
    """With a number of `systems`, the table also says how many of them found each."""
    rows = [
        [
            _concept(each.source, each.source_label),
            local_name(each.relation),
            _concept(each.target, each.target_label),
            f"{each.found_by} of {systems}",
        ]
        for each in examples
    ]
    columns = 4 if systems else 3
    header = ["Source", "Relation", "Target", "Found by"][:columns]
    return Table(header, [row[:columns] for row in rows], align="lllr"[:columns])


def _concept(iri: str, label: str) -> Text:
    return (Link(label, iri), " ", Aside(local_name(iri))) if label else Link(local_name(iri), iri)


def _ranked(systems: Sequence[SystemRecall]) -> list[SystemRecall]:
    return sorted(systems, key=lambda each: -each.recall.estimate if each.recall else 1)


def _amount(total: Interval) -> str:
    if total.low == total.high:
        return numbers.count(total.estimate)
    return f"an estimated {numbers.count(total.estimate)} ({numbers.count(total.low)}–{numbers.count(total.high)})"


def recall_rows(results: RecallResults | None) -> Iterator[Sequence[str | int | float | None]]:
    """A header, then a row for each kind of recall, stratum ("" for all) and system."""
    figures = [name + end for name in ("recall", "f1", "precision") for end in ("", "_low", "_high")]
    yield ["kind", "system", "stratum", "listed", "hits", *figures]
    for measure in results.measures if results else ():
        strata = [(each.name, each.listed, each.systems) for each in measure.strata]
        for stratum, listed, systems in [("", measure.listed, measure.systems), *strata]:
            for each in systems:
                ends = (end for interval in (each.recall, each.f1, each.precision) for end in _ends(interval))
                yield [measure.kind, each.name, stratum, listed, each.hits, *ends]


def _ends(interval: Interval | None) -> tuple[float | None, ...]:
    return (interval.estimate, interval.low, interval.high) if interval else (None, None, None)
