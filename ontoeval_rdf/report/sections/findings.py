"""The findings in plain words. A system is called better only where a test says so."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from ontoeval_rdf.evaluation.results import Results
from ontoeval_rdf.model import Interval
from ontoeval_rdf.report import numbers
from ontoeval_rdf.report.charts.drawing import as_number
from ontoeval_rdf.report.document import Block, Bullets, Caution, Code, Paragraph, Section, Strong, Text
from ontoeval_rdf.report.sections.curves import balance, best_balance
from ontoeval_rdf.report.sections.judging import alpha_in_words
from ontoeval_rdf.report.sections.ranking import pair_tally
from ontoeval_rdf.report.standings import Outcome, Standing, all_exact, without_estimate


def findings_section(results: Results, ranked: Sequence[Standing], further: Sequence[Text]) -> Section:
    """`further` holds the findings of recall and trials."""
    cautions = [Caution(_sentence(warning)) for warning in results.warnings]
    if not ranked:
        blocks: list[Block] = [Paragraph(_nothing_yet(results)), *([Bullets(further)] if further else [])]
        return Section("Findings", [*blocks, *cautions])
    found = [
        *(_alone(results, ranked[0]) if len(ranked) == 1 else _contest(ranked)),
        *_unestimated(results),
        *_strata(results),
        *_consensus(results),
        *further,
        *_agreement(results),
    ]
    return Section("Findings", [Bullets(found), Paragraph(_basis(results, ranked)), *cautions])


def verdict_count(results: Results) -> int:
    return sum(stratum.judged for stratum in results.strata)


def _sentence(warning: str) -> Text:
    """A warning, with what it puts between backticks set as code."""
    return tuple(Code(part) if index % 2 else part for index, part in enumerate(warning.split("`")))


def _nothing_yet(results: Results) -> Text:
    """The warnings say what is missing; this says what to do."""
    if not results.pool:
        advice, command = "There is no correspondence to judge. Load some with", "load alignment FILE"
    elif results.sample is None:
        advice, command = "Choose what to judge with", "sample --budget 300"
    else:
        advice, command = "The sample needs verdicts. See how to go on with", "status"
    return (
        Strong("Nothing can be said of precision yet."),
        f" {advice} ",
        Code(f"ontoeval-rdf {command}"),
        ".",
    )


def _alone(results: Results, only: Standing) -> Iterator[Text]:
    system = only.system
    yield (
        Strong(f"{only.name} has a precision of {numbers.estimate(only.precision)}."),
        f" That is {numbers.how_many(only.precision, system.found)} "
        f"of its {numbers.counted(system.found, 'correspondence')}.",
    )
    best = best_balance(system.confidence_curve)
    if best and best.size < system.found and len(results.systems) == 1:
        yield (
            Strong(f"A confidence threshold of {as_number(best.threshold)} strikes the best balance."),
            f" It keeps {numbers.counted(best.size, 'correspondence')}, with a precision of "
            f"{numbers.estimate(best.precision)}, and {numbers.estimate(best.pool_recall)} of the correct ones.",
        )


def _contest(ranked: Sequence[Standing]) -> Iterator[Text]:
    yield _leader(ranked)
    reaching = [(s.system.pool_recall.estimate, s) for s in ranked if s.system.pool_recall]
    if len({reach for reach, _ in reaching}) > 1:
        widest = max(reaching, key=lambda pair: pair[0])[1]
        verb = "finds" if all_exact(ranked) else "appears to find"
        share = (
            f" {numbers.estimate(widest.system.pool_recall)} of those that any system found (its pool recall)"
        )
        if widest is ranked[0]:
            yield (Strong(f"{widest.name} also {verb} the most correct correspondences:"), f"{share}.")
        else:
            yield (
                Strong(f"{widest.name} {verb} the most correct correspondences:"),
                f"{share}, at a precision of {numbers.percent(widest.precision.estimate)}. "
                f"{ranked[0].name} finds {numbers.estimate(ranked[0].system.pool_recall)}.",
            )


def _leader(ranked: Sequence[Standing]) -> Text:
    first, last = ranked[0], ranked[-1]
    tied, close = ([duel.opponent for duel in first.against(kind)] for kind in (Outcome.TIED, Outcome.OPEN))
    precision = numbers.estimate(first.precision)
    lowest = f" The lowest is {last.name}, at {numbers.estimate(last.precision)}."
    if len(ranked) == 2:
        lowest = f" {last.name} has {numbers.estimate(last.precision)}."
    if close:
        rivals = "any other system" if len(close) == len(ranked) - 1 > 1 else numbers.listed(close)
        return (
            Strong(f"{first.name} has the highest estimated precision, {precision},"),
            f" but the verdicts do not tell it apart from {rivals}.{lowest}",
        )
    if tied:
        rest = lowest if len(tied) < len(ranked) - 1 else ""
        return (
            Strong(f"{numbers.listed([first.name, *tied])} share the highest precision, {precision}."),
            rest,
        )
    degree = "more" if len(ranked) == 2 else "most"
    proof = "" if all_exact(ranked) else " Its lead is statistically significant."
    return (Strong(f"{first.name} is the {degree} precise system, at {precision}."), proof + lowest)


def _unestimated(results: Results) -> Iterator[Text]:
    missing = without_estimate(results.systems)
    if empty := [system.name for system in missing if not system.found]:
        yield f"{numbers.listed(empty)} proposed no correspondence."
    if waiting := [system.name for system in missing if system.found]:
        yield f"There is no estimate yet for {numbers.listed(waiting)}."


def _strata(results: Results) -> Iterator[Text]:
    """The system whose intervals in two strata lie farthest apart."""
    by_system: dict[str, list[tuple[Interval, str]]] = {}
    for stratum in results.strata:
        for system in stratum.systems:
            if system.precision:
                by_system.setdefault(system.name, []).append((system.precision, stratum.name))
    contrasts = [(name, *pair) for name, known in by_system.items() for pair in permutations(known, 2)]
    if not contrasts:
        return
    name, (best, easy), (worst, hard) = max(contrasts, key=lambda each: each[1][0].low - each[2][0].high)
    if best.low <= worst.high:
        yield (
            Strong("No clear difference shows between the strata:"),
            " each system’s intervals in them overlap.",
        )
    else:
        yield (
            Strong("Precision depends on the stratum."),
            f" {name} has {numbers.estimate(best)} in “{easy}”, but {numbers.estimate(worst)} in “{hard}”.",
        )


def _consensus(results: Results) -> Iterator[Text]:
    best = best_balance(results.consensus)
    if not best or best.threshold == 1:
        return
    voters = "both" if len(results.systems) == 2 else f"at least {as_number(best.threshold)}"
    single = max(results.systems, key=balance)
    verdict = (
        "On these estimates, no single system balances the two better."
        if balance(best) >= balance(single)
        else f"On these estimates, {single.name} alone balances the two better."
    )
    yield (
        Strong(f"The best consensus is what {voters} systems agree on:"),
        f" {numbers.counted(best.size, 'correspondence')}, with a precision of {numbers.estimate(best.precision)} "
        f"and a pool recall of {numbers.estimate(best.pool_recall)}. {verdict}",
    )


def _agreement(results: Results) -> Iterator[Text]:
    if results.agreement and results.agreement.alpha is not None:
        shared = numbers.counted(results.agreement.shared, "correspondence")
        yield (
            Strong("Agreement between judges"),
            f" was measured on {shared}. {alpha_in_words(results.agreement.alpha)}",
        )


def _basis(results: Results, ranked: Sequence[Standing]) -> str:
    verdicts = numbers.counted(verdict_count(results), "verdict")
    pool = numbers.counted(results.pool, "correspondence")
    gloss = ", all that the systems proposed" if len(results.systems) > 1 else ""
    basis = f"This rests on {verdicts} for a pool of {pool}{gloss}."
    if all_exact(ranked):
        return f"{basis} No sampling error remains."
    ranges = "the paper’s margins" if results.method == "paper" else "95% confidence intervals"
    tally = f" {pair_tally(ranked)}" if len(ranked) > 1 else ""
    return f"{basis} The ranges in brackets are {ranges}.{tally}"
