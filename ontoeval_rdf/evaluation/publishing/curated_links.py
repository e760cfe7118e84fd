"""What an evaluation has settled: the links to accept and those to delete."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ontoeval_rdf.errors import UsageError
from ontoeval_rdf.evaluation.alignments.direction import known_sides
from ontoeval_rdf.evaluation.alignments.pool import read_alignments, read_pool
from ontoeval_rdf.evaluation.alignments.sides import namespace
from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.judgements.journal import read_verdicts
from ontoeval_rdf.evaluation.precision.assessment import Assessment, assess
from ontoeval_rdf.evaluation.queries.dataset import current_state
from ontoeval_rdf.evaluation.strata.rules import read_acceptances, standing_rules
from ontoeval_rdf.formats.links import Basis, Link
from ontoeval_rdf.formats.relations import relation_name
from ontoeval_rdf.model import Correspondence, Interval, Judgement, Verdict

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Addition:
    """Unjudged links that are accepted on one basis, and the share of them that is estimated to be correct."""

    basis: Basis
    correspondences: Sequence[Correspondence]
    precision: Interval | None

    def links(self) -> list[Link]:
        estimate = round(self.precision.estimate, 4) if self.precision else None
        return [Link(each, estimate, self.basis, estimate) for each in self.correspondences]


class Curation:
    """The verdicts of the store, seen from one evaluation: in its direction and its spelling."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.state = current_state(evaluation)
        self.verdicts = read_verdicts(evaluation, self.state)
        self.pool_by_iri = read_pool(evaluation, self.state)
        self.pool = set(self.pool_by_iri.values())
        self._sides = known_sides(evaluation, self.state, self.pool)
        self._namespaces = [set(map(namespace, side)) for side in (self._sides.sources, self._sides.targets)]
        self.judged = sorted(map(self.oriented, self.verdicts))

    def oriented(self, correspondence: Correspondence) -> Correspondence:
        """The claim in the direction that fits the pool, or else the thesauri, best."""
        return max(correspondence, correspondence.reversed() or correspondence, key=self._fit)

    def accepted(self) -> list[Link]:
        """What was judged correct, and what a judge's better relation makes correct."""
        links: dict[Correspondence, Link] = {}
        for judged, verdict, carrying in self._settled():
            better = _better_relation(carrying)
            if better and better != judged.relation:
                mended = judged._replace(relation=better)
                if self.verdicts.effective(mended) in (None, Verdict.CORRECT):
                    remark = f"Proposed as {relation_name(judged.relation)}; the relation is the judge's."
                    links.setdefault(mended, _judged_link(mended, carrying, remark))
                    continue
            if verdict == Verdict.CORRECT:
                links[judged] = _judged_link(judged, carrying)
        return [links[each] for each in sorted(links)]

    def rejected(self) -> list[Link]:
        """What was judged incorrect, with any relation that should take its place."""
        links = []
        for judged, verdict, carrying in self._settled():
            if verdict == Verdict.INCORRECT:
                better = _better_relation(carrying)
                links.append(
                    _judged_link(judged, carrying, f"Better: {relation_name(better)}." if better else "")
                )
        return links

    def additions(self, judged: Iterable[Link], *, rule: bool, consensus: int | None) -> list[Addition]:
        """What the rule accepts, then what enough alignments agree on; never against a verdict on the same pair."""
        proposed = {}
        if rule:
            proposed[Basis.RULE] = self._accepted_by_rule()
        if consensus is not None:
            proposed[Basis.CONSENSUS] = self._found_by_at_least(consensus) - proposed.get(Basis.RULE, set())
        if not proposed:
            return []
        assessment = assess(self.evaluation)
        if assessment.stale and self.state.sample:
            log.warning(
                "warning: the pool has changed since the sample was drawn. Run `sample` for true estimates."
            )
        settled = {(link.correspondence.source, link.correspondence.target) for link in judged}
        return [
            Addition(
                basis,
                sorted(
                    each
                    for each in members
                    if each not in self.verdicts and (each.source, each.target) not in settled
                ),
                _precision_of_unjudged(assessment, members),
            )
            for basis, members in proposed.items()
        ]

    def _fit(self, correspondence: Correspondence) -> tuple[bool, int, int]:
        source, _, target = correspondence
        known = (source in self._sides.sources) + (target in self._sides.targets)
        return correspondence in self.pool, known, sum(self._in_namespaces(correspondence))

    def _in_namespaces(self, correspondence: Correspondence) -> Iterator[bool]:
        for iri, namespaces in zip(
            (correspondence.source, correspondence.target), self._namespaces, strict=True
        ):
            yield not namespaces or namespace(iri) in namespaces

    def _settled(self) -> Iterator[tuple[Correspondence, Verdict, list[Judgement]]]:
        own = [each for each in self.judged if each in self.pool or all(self._in_namespaces(each))]
        if others := len(self.judged) - len(own):
            log.info(f"Left out as being between other thesauri: {others:,} of the judged correspondences.")
        for judged in own:
            verdict = self.verdicts.effective(judged)
            if verdict and verdict != Verdict.UNSURE:
                yield judged, verdict, self.verdicts.carrying(judged)

    def _accepted_by_rule(self) -> set[Correspondence]:
        if not standing_rules(self.evaluation, self.state):
            raise UsageError("no rule has been applied. Run `judge rule taxonomical` first.")
        return {self.pool_by_iri[iri] for iri in read_acceptances(self.evaluation, self.state)}

    def _found_by_at_least(self, systems: int) -> set[Correspondence]:
        loaded = len(self.state.alignments)
        if not 1 <= systems <= loaded:
            raise UsageError(
                f"a consensus is a number of alignments, from 1 to the {loaded} loaded; not {systems}."
            )
        alignments = read_alignments(self.evaluation, self.state, self.pool_by_iri).values()
        votes = Counter(each for alignment in alignments for each in alignment)
        return {each for each, count in votes.items() if count >= systems}


def _judged_link(correspondence: Correspondence, carrying: Iterable[Judgement], remark: str = "") -> Link:
    judges = tuple(sorted({each.judge for each in carrying if each.judge}))
    return Link(correspondence, basis=Basis.JUDGED, judges=judges, comment=remark)


def _better_relation(carrying: Iterable[Judgement]) -> str | None:
    """The one that most of these judges name. A judge who says correct and names none stands by the relation."""
    votes = Counter(
        each.better_relation or each.correspondence.relation
        for each in carrying
        if each.better_relation or each.verdict == Verdict.CORRECT
    )
    leaders = [relation for relation, count in votes.items() if count == max(votes.values())]
    return leaders[0] if len(leaders) == 1 else None


def _precision_of_unjudged(assessment: Assessment, members: Collection[Correspondence]) -> Interval | None:
    """(estimated correct − judged correct) / unjudged: the judged errors are not published, nor counted here."""
    mask = assessment.frame.mask(members)
    if assessment.trusts_rule and (mask & assessment.frame.pool.accepted_by_rule).any():
        return None  # The sample takes these as correct, so it says nothing of them.
    whole = assessment.fit.precisions(mask[:, None])[0] if mask.any() else None
    correct, incorrect, *_ = assessment.fit.counts(mask)
    size = int(mask.sum())
    if whole is None or not assessment.state.sample or size == correct + incorrect:
        return None
    shares = (
        (share * size - correct) / (size - correct - incorrect)
        for share in (whole.estimate, whole.low, whole.high)
    )
    return Interval(*(min(1.0, max(0.0, share)) for share in shares))
