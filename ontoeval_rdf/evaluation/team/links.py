"""Judges' personal links."""

from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.team.roster import Judge, mark_revoked, read_team
from ontoeval_rdf.store.served import personal_link
from ontoeval_rdf.store.tokens import Tokens


def judge_link(evaluation: Evaluation, name: str, *, url: str | None = None) -> str:
    """A new personal link, which ends the judge's earlier one. `url` is where judges reach the service."""
    token = Tokens(evaluation.store, evaluation.name).issue(read_team(evaluation).judge(name).name)
    return personal_link(evaluation.store, token, url=url)


def revoke_judge(evaluation: Evaluation, name: str) -> Judge:
    """End a judge's access, and return their open work to the others. Their verdicts stand."""
    judge = mark_revoked(evaluation, name)
    Tokens(evaluation.store, evaluation.name).revoke(judge.name)
    return judge
