"""Each system's precision, and which systems are shown to be more precise than which."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ontoeval_rdf.evaluation.results import Results, SystemResult
from ontoeval_rdf.report import numbers
from ontoeval_rdf.report.charts.drawing import Axis
from ontoeval_rdf.report.charts.matrix import duel_matrix
from ontoeval_rdf.report.charts.rows import IntervalRow, interval_chart
from ontoeval_rdf.report.document import Block, Details, Figure, Paragraph, Section, Table
from ontoeval_rdf.report.standings import Duel, Outcome, Standing, all_exact, each_pair, without_estimate

_MOST_NAMED = 7
_MOST_PAIRS_LISTED = 120
_VERDICTS = {Outcome.BETTER: "decided", Outcome.WORSE: "decided", Outcome.TIED: "tied", Outcome.OPEN: "open"}


def precision_section(results: Results, ranked: Sequence[Standing]) -> Section:
    if not ranked:
        rows = [(system.name, numbers.count(system.found)) for system in results.systems]
        return Section("Systems", [Table(["System", "Correspondences"], rows)])
    if all_exact(ranked):
        caption = "The figures are exact, so there are no error bars."
    elif results.method == "paper":
        caption = "The dot is the estimate, and the bar the paper’s margin on either side of it."
    else:
        caption = "The dot is the estimate, and the bar its 95% confidence interval."
    table_caption = (
        "“Judged” counts the verdicts on what the system found, and “correct” those in its favour. "
        "Their ratio need not be the precision, as some kinds of correspondence are sampled more than others."
    )
    return Section(
        "Precision",
        [
            Paragraph("Precision is the share of a system’s correspondences that are correct."),
            precision_figure(ranked, caption=caption),
            precision_table(results.systems, ranked, caption="" if all_exact(ranked) else table_caption),
            *_unsure_bounds(ranked),
        ],
    )


def precision_figure(ranked: Sequence[Standing], *, caption: str = "", lowest: float = 1) -> Figure:
    rows = [IntervalRow(standing.name, standing.precision) for standing in ranked]
    return Figure(interval_chart(rows, Axis("Precision", include=(lowest, 1))), caption)


def precision_table(
    systems: Sequence[SystemResult], ranked: Sequence[Standing], *, caption: str = ""
) -> Table:
    rows = [
        (
            system.name,
            numbers.percent(system.precision.estimate if system.precision else None),
            numbers.bounds(system.precision),
            *map(numbers.count, (system.found, system.judged, system.judged_correct)),
        )
        for system in [*(standing.system for standing in ranked), *without_estimate(systems)]
    ]
    return Table(["System", "Precision", "95% interval", "Found", "Judged", "Correct"], rows, caption)


def _unsure_bounds(ranked: Sequence[Standing]) -> Iterator[Block]:
    rows = [
        (standing.name, *map(numbers.percent, (bounds[0], standing.precision.estimate, bounds[1])))
        for standing in ranked
        if (bounds := standing.system.unsure_bounds)
    ]
    if rows:
        explanation = (
            "Unsure verdicts are left out, which assumes that they resemble the rest. "
            "This is how far each estimate would move if they did not; sampling error comes on top."
        )
        table = Table(["System", "If all are incorrect", "Left out", "If all are correct"], rows)
        yield Section("Unsure verdicts", [Paragraph(explanation), table])


def ranking_section(results: Results, ranked: Sequence[Standing]) -> Section:
    if all_exact(ranked):
        test = "The precisions are exact, so every difference is real, however small."
    elif results.method == "paper":
        test = (
            "A pair is decided by the paper’s test (3), or (4) with strata. It treats the two systems’ "
            "samples as independent and is not corrected for the number of pairs."
        )
    else:
        test = (
            "Systems are compared on the same verdicts, so a pair can be decided although its intervals "
            "overlap. Holm’s correction keeps the chance of any false claim among all pairs to about 5%. "
            "An open pair is not a tie: more verdicts may decide it."
        )
    blocks: list[Block] = [
        Paragraph(f"{pair_tally(ranked)} {test}"),
        Figure(duel_matrix(ranked)),
        ranking_table(ranked),
    ]
    return Section("Who beats whom", [*blocks, _differences(results, ranked)])


def pair_tally(ranked: Sequence[Standing]) -> str:
    outcomes = [_VERDICTS[duel.outcome] for _, duel in each_pair(ranked)]
    if len(set(outcomes)) == 1:
        subject = (
            "The one pair of systems is"
            if len(outcomes) == 1
            else f"All {len(outcomes):,} pairs of systems are"
        )
        return f"{subject} {outcomes[0]}."
    parts = [
        f"{number:,} {'is' if number == 1 else 'are'} {word}"
        for word in ("decided", "tied", "open")
        if (number := outcomes.count(word))
    ]
    return f"Of {len(outcomes):,} pairs of systems, {numbers.listed(parts)}."


def ranking_table(ranked: Sequence[Standing]) -> Table:
    by_name = len(ranked) <= _MOST_NAMED

    def opponents(duels: Sequence[Duel]) -> str:
        named = ", ".join(duel.opponent for duel in duels) if by_name else _runs([d.place for d in duels])
        return named or "none"

    rows = [
        (
            str(standing.place),
            standing.name,
            "–".join(map(str, dict.fromkeys(standing.possible_ranks))),
            opponents(standing.against(Outcome.BETTER)),
            opponents(standing.against(Outcome.OPEN)),
        )
        for standing in ranked
    ]
    caption = "“Rank” runs from winning every open pair to losing them all."
    header = ["No.", "System", "Rank", "More precise than", "Open against"]
    return Table(header, rows, caption + ("" if by_name else " Opponents are given by number."), "rlrll")


def _runs(places: Sequence[int]) -> str:
    """
    >>> _runs([2, 4, 5, 6, 9, 10])
    '2, 4–6, 9–10'
    """
    runs = ([place for _, place in run] for _, run in groupby(enumerate(places), lambda p: p[1] - p[0]))
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs)


def _differences(results: Results, ranked: Sequence[Standing]) -> Block:
    pairs = each_pair(ranked)
    if len(pairs) > _MOST_PAIRS_LISTED:
        return Paragraph("The JSON and CSV forms of this report give the difference for every pair.")
    tested = results.method != "paper" and not all_exact(ranked)
    rows = [
        (
            standing.name,
            duel.opponent,
            numbers.points(duel.difference.estimate) if duel.difference else numbers.UNKNOWN,
            numbers.point_bounds(duel.difference),
            *([numbers.p_value(duel.p_value)] if tested else []),
            _VERDICTS[duel.outcome],
        )
        for standing, duel in pairs
    ]
    header = ["A", "B", "A − B", "95% interval", *(["p"] if tested else []), "Pair"]
    caption = "Differences are in percentage points."
    if tested:
        caption += " Each interval is for one pair alone, so it may exclude zero while the pair stays open."
    return Details(
        "The difference for every pair", [Table(header, rows, caption, "ll".ljust(len(header), "r"))]
    )
