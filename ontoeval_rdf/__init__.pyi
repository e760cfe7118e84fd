from .errors import EndpointError, InputError, OntoevalError, StoreError, UsageError
from .evaluation.alignments.baseline import add_baseline
from .evaluation.alignments.direction import remove_rewrite, use_thesauri
from .evaluation.alignments.loading import (
    add_alignments,
    load_alignments,
    load_thesaurus,
    remove_alignment,
    remove_thesaurus,
)
from .evaluation.alignments.scores import load_scores, remove_scores
from .evaluation.backup import export_store, restore_store
from .evaluation.fetching.copies import Part, fetch_mappings, fetch_thesaurus
from .evaluation.fetching.upstream import check_upstream
from .evaluation.handle import Evaluation, open_evaluation
from .evaluation.judgements.judging import add_judgements, judge_by_reference, load_judgements, retract
from .evaluation.judgements.queue import open_correspondences
from .evaluation.judgements.sheets import export_sheet
from .evaluation.precision.estimates import evaluate
from .evaluation.precision.scoring import score_alignments
from .evaluation.precision.simulation import simulate
from .evaluation.publishing.exports import export_accepted, export_judgements, export_rejected
from .evaluation.queries.rdflib_views import as_graph, query
from .evaluation.queries.validation import validate_store
from .evaluation.recall.estimates import recall_results
from .evaluation.recall.gold import answer_from_reference, load_gold_set
from .evaluation.recall.sampling import draw_recall_sample
from .evaluation.recall.thesauri import search_concepts
from .evaluation.recall.topics import define_topic, remove_topic
from .evaluation.recall.worksheet import export_worksheet, load_worksheet, record_answer, worksheet_items
from .evaluation.results import Results
from .evaluation.sample.sampling import draw_sample, forecast_margins
from .evaluation.status import status_of
from .evaluation.strata.membership import stratify
from .evaluation.strata.rules import apply_taxonomical_rule
from .evaluation.team.disputes import export_disagreements
from .evaluation.team.links import judge_link, revoke_judge
from .evaluation.team.progress import team_progress
from .evaluation.team.reservations import release_sheets
from .evaluation.team.roster import add_judge, change_judge, set_overlap
from .evaluation.team.sheets import export_sheets
from .evaluation.trials.drawing import draw_trials
from .evaluation.trials.experiments import export_trials, remove_experiment
from .evaluation.trials.results import load_trials, trial_results
from .evaluation.trials.running import run_trials
from .evaluation.trials.scoring import compare_trials
from .example.demo import run_demo
from .federation.presets import Publisher
from .indexing.classes import describe_corpora
from .indexing.experiments import run_experiments
from .indexing.model_file import load_indexer
from .indexing.pruning import prune_thesaurus
from .indexing.scoring import score_suggestions
from .indexing.settings import ExperimentSettings
from .indexing.training import train_indexer
from .model import Alignment, Concept, Correspondence, Interval, Judgement, Role, Verdict
from .report.indexing_output import write_study
from .report.output import render_report, write_report
from .store.remote_address import StoreAddress

__all__ = [
    "Alignment",
    "Concept",
    "Correspondence",
    "EndpointError",
    "Evaluation",
    "ExperimentSettings",
    "InputError",
    "Interval",
    "Judgement",
    "OntoevalError",
    "Part",
    "Publisher",
    "Results",
    "Role",
    "StoreAddress",
    "StoreError",
    "UsageError",
    "Verdict",
    "add_alignments",
    "add_baseline",
    "add_judge",
    "add_judgements",
    "answer_from_reference",
    "apply_taxonomical_rule",
    "as_graph",
    "change_judge",
    "check_upstream",
    "compare_trials",
    "define_topic",
    "describe_corpora",
    "draw_recall_sample",
    "draw_sample",
    "draw_trials",
    "evaluate",
    "export_accepted",
    "export_disagreements",
    "export_judgements",
    "export_rejected",
    "export_sheet",
    "export_sheets",
    "export_store",
    "export_trials",
    "export_worksheet",
    "fetch_mappings",
    "fetch_thesaurus",
    "forecast_margins",
    "judge_by_reference",
    "judge_link",
    "load_alignments",
    "load_gold_set",
    "load_indexer",
    "load_judgements",
    "load_scores",
    "load_thesaurus",
    "load_trials",
    "load_worksheet",
    "open_correspondences",
    "open_evaluation",
    "prune_thesaurus",
    "query",
    "recall_results",
    "record_answer",
    "release_sheets",
    "remove_alignment",
    "remove_experiment",
    "remove_rewrite",
    "remove_scores",
    "remove_thesaurus",
    "remove_topic",
    "render_report",
    "restore_store",
    "retract",
    "revoke_judge",
    "run_demo",
    "run_experiments",
    "run_trials",
    "score_alignments",
    "score_suggestions",
    "search_concepts",
    "set_overlap",
    "simulate",
    "status_of",
    "stratify",
    "team_progress",
    "train_indexer",
    "trial_results",
    "use_thesauri",
    "validate_store",
    "worksheet_items",
    "write_report",
    "write_study",
]
