"""What a reader must know of each kind of recall, and of the state of the work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ontoeval_rdf.evaluation.recall.answers import Answer, Key
from ontoeval_rdf.evaluation.recall.plans import Plan
from ontoeval_rdf.evaluation.recall.progress import counted, progress_of
from ontoeval_rdf.evaluation.recall.results import Kind
from ontoeval_rdf.evaluation.recall.thesauri import Thesauri
from ontoeval_rdf.model import Role

_OVERLOOKED = "A match that the judge overlooked makes recall look higher than it is."

CAVEATS: Mapping[Kind, tuple[str, ...]] = {
    "complete gold set": ("The figures are exact if the gold set holds every correct correspondence.",),
    "sampled": (
        f"The intervals allow for the luck of the draw, not for the judge’s mistakes. {_OVERLOOKED}",
    ),
    "topic": (
        "Topics are chosen, not drawn at random. Their correspondences lie close together, which favours "
        "matchers that use the hierarchy.",
        "It assumes that correspondences across topics are no harder to find than those within one.",
        "The intervals treat the topics as if they were a random sample, so outside the topics they are no "
        "guarantee. Sampled recall has intervals that hold.",
        _OVERLOOKED,
    ),
    "partial gold set": (
        "This is the share of the gold set that a system found. The intervals treat the set as a random sample "
        "of all correct correspondences; one that holds mostly easy ones makes recall look higher than it is.",
        "A partial set does not say what is incorrect, so it gives no precision and no F1.",
    ),
}


def plan_warnings(thesauri: Thesauri, plan: Plan, answers: Mapping[Key, Answer]) -> Iterator[str]:
    title = "the recall sample" if plan.is_sample else f'the topic "{plan.name}"'
    progress, usable = progress_of(plan, answers), counted(plan, answers)
    if progress.open and not progress.counted:
        yield f"There is no estimate from {title} yet: {progress.open:,} of its concepts have not been looked at."
    elif progress.open:
        yield f"{progress.open:,} of the {progress.concepts:,} concepts of {title} have not been looked at yet."
    if progress.waiting:
        first = next(key[1] for _, key in plan.order if key not in answers)
        yield (
            f"{progress.waiting:,} answers for {title} do not count yet, because concepts before them have none "
            f"and picking concepts would bias recall. Work from the top: the first open one is {first}."
        )
    if progress.counted and (gaps := int(usable.gaps.sum())):
        yield (
            f"{gaps:,} concepts of {title} were skipped or left unsure. The estimates leave them out, and the "
            "intervals are widened to allow each a match that was found or missed."
        )
    if plan.is_sample and plan.digest != thesauri.digest(plan.cells[0].side):
        yield "The thesaurus has changed since the recall sample was drawn. Run `recall sample` again."
    if not plan.is_sample and len(plan.cells) == 1:
        yield f"Only {plan.cells[0].side} concepts are in {title}, so links into it from outside go uncounted."


def answer_warnings(history: Sequence[Answer], answers: Mapping[Key, Answer]) -> Iterator[str]:
    latest: dict[Key, dict[str, frozenset[tuple[str, str]]]] = defaultdict(dict)
    for answer in history:
        if answer.role != Role.REFERENCE and not answer.unsure:
            latest[answer.key][answer.judge] = answer.matches
    if disputed := sum(len(set(by_judge.values())) > 1 for by_judge in latest.values()):
        yield f"Judges disagree on the matches of {disputed:,} concepts. The latest answer counts."
    one_sided = {
        link
        for answer in answers.values()
        for link in answer.correspondences()
        for other in (answers.get(("source", link.source)), answers.get(("target", link.target)))
        if other and not other.unsure and link not in other.correspondences()
    }
    if one_sided:
        first = min(one_sided)
        yield (
            f"{len(one_sided):,} correspondences, such as {first.source} to {first.target}, are listed for one of "
            "their concepts and not for the other. Topic recall counts them as correct."
        )
