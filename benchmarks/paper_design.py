"""The paper's own design beside the default, each with 900 judgements, on the generated food track.

    python -m benchmarks.paper_design

In the paper the rule decided the whole taxonomical stratum, and people judged 250 and 650 of the other two.
Here the generated reference stands in for the people, and gives the true precisions.
"""

import tempfile
from pathlib import Path

import ontoeval_rdf as oe
from benchmarks.track import Track, generate

BY_RULE = """SELECT ?source ?relation ?target ?rule {
  ?stratum rdfs:label "taxonomical" . ?c oe:stratum ?stratum ;
    oe:source ?source ; oe:relation ?relation ; oe:target ?target
  OPTIONAL { ?c oe:acceptedBy ?rule }
}"""


def results(track: Track, design: str) -> dict[str, oe.Results]:
    with oe.open_evaluation(None) as evaluation:
        oe.load_thesaurus(evaluation, track.source, "agrovoc")
        oe.load_thesaurus(evaluation, track.target, "nalt")
        oe.load_alignments(evaluation, track.systems)
        oe.stratify(evaluation, "food")
        oe.apply_taxonomical_rule(evaluation, stratum="taxonomical")
        if design == "default":
            oe.draw_sample(evaluation, budget=900)
            oe.judge_by_reference(evaluation, track.reference)
            return {"Default design, rule audited": oe.evaluate(evaluation)}
        oe.add_judgements(
            evaluation, map(by_rule, oe.query(evaluation, BY_RULE)), description="the rule as a judge"
        )
        oe.draw_sample(evaluation, sizes={"biological-and-chemical": 250, "rest": 650})
        oe.judge_by_reference(evaluation, track.reference)
        return {
            "The paper's design and margins": oe.evaluate(evaluation, method="paper"),
            "The paper's design, our intervals": oe.evaluate(evaluation),
        }


def by_rule(row: tuple[object, ...]) -> oe.Judgement:
    verdict = oe.Verdict.CORRECT if row[3] else oe.Verdict.INCORRECT
    return oe.Judgement(oe.Correspondence(*map(str, row[:3])), verdict, "rule", role=oe.Role.REFERENCE)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        track = generate(Path(folder))
        truth = {each.name: each.precision for each in oe.score_alignments(track.systems, track.reference)}
        compared = results(track, "paper") | results(track, "default")
    print(
        "| | Margin, pool | Margin, widest system | Largest error | Systems covered |\n|---|--:|--:|--:|--:|"
    )
    for name, found in compared.items():
        intervals = [(each.precision, truth[each.name]) for each in found.systems]
        widest = max(interval.half_width for interval, _ in intervals)
        error = max(abs(interval.estimate - true) for interval, true in intervals)
        covered = sum(interval.low <= true <= interval.high for interval, true in intervals)
        print(
            f"| {name} | ±{100 * found.pool_precision.half_width:.2f} | ±{100 * widest:.2f} "
            f"| {100 * error:.2f} | {covered} of {len(intervals)} |"
        )


if __name__ == "__main__":
    main()
