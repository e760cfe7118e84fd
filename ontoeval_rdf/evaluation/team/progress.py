"""How far the team is, for its organiser."""

from collections import Counter
from dataclasses import dataclass

from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.team.roster import Judge
from ontoeval_rdf.evaluation.team.standing import Standing
from ontoeval_rdf.model import Role


@dataclass(frozen=True)
class JudgeProgress:
    """The rows of this evaluation that the judge has `judged` and `adjudicated`, and has open `on_sheet`."""

    judge: Judge
    judged: int
    adjudicated: int
    on_sheet: int


@dataclass(frozen=True)
class TeamProgress:
    """The sample has `given` of the `wanted` verdicts, second opinions included."""

    judges: tuple[JudgeProgress, ...]
    overlap: float
    given: int
    wanted: int
    disagreements: int
    warnings: tuple[str, ...]


def team_progress(evaluation: Evaluation) -> TeamProgress:
    """Every judge with their work so far, and what would keep the team from finishing."""
    standing = Standing(evaluation)
    sample = standing.sample
    on_sheets = Counter(name for key in sample.open_keys() for name in sample.on_sheets(key))
    judges = tuple(
        JudgeProgress(
            judge,
            len(standing.judged_by(judge.name, Role.PERSON)),
            len(standing.judged_by(judge.name, Role.ADJUDICATOR)),
            on_sheets[judge.name],
        )
        for judge in standing.team.judges
    )
    disputes = len(standing.disputes())
    return TeamProgress(
        judges, standing.team.overlap, *sample.progress(), disputes, _warnings(standing, disputes)
    )


def _warnings(standing: Standing, disputes: int) -> tuple[str, ...]:
    active = standing.team.active
    known = {*standing.state.stratum_names, *(row.stratum for row in standing.sample.rows.values())}
    warnings = [
        f'{judge.name} is limited to the stratum "{name}", which no longer exists.'
        for judge in active
        for name in judge.strata
        if name not in known
    ]
    if active:
        warnings += [f'No judge may take the stratum "{name}".' for name in standing.sample.uncovered()]
    if disputes and not any(judge.adjudicator for judge in active):
        warnings.append("Judges disagree, and nobody may adjudicate.")
    return tuple(warnings)
