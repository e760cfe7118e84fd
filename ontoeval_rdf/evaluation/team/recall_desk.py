"""Where judges who work at the same time get their next concepts to map, and hand in their answers."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Lock

from ontoeval_rdf.evaluation.handle import Evaluation
from ontoeval_rdf.evaluation.judgements.batches import Batch, withdrawn
from ontoeval_rdf.evaluation.recall.answers import Key, effective, read_answers
from ontoeval_rdf.evaluation.recall.candidates import with_candidates
from ontoeval_rdf.evaluation.recall.plans import read_plans
from ontoeval_rdf.evaluation.recall.thesauri import Side, Thesauri, search_concepts
from ontoeval_rdf.evaluation.recall.worksheet import record_answer
from ontoeval_rdf.evaluation.team.hands import Hands
from ontoeval_rdf.evaluation.team.ledger import END_OF_SITTING
from ontoeval_rdf.evaluation.team.roster import read_team
from ontoeval_rdf.evaluation.team.worklist import Progress
from ontoeval_rdf.formats.worksheets import WorksheetItem
from ontoeval_rdf.model import Concept
from ontoeval_rdf.store.records import Records

CANDIDATES = 5
SEARCH_RESULTS = 8


@dataclass(frozen=True)
class DealtConcepts:
    """`items` describes those of the `hand` that the judge did not hold yet."""

    hand: list[Key]
    items: list[WorksheetItem]
    progress: Progress


class RecallDesk:
    """Any thread may call any method."""

    def __init__(self, evaluation: Evaluation, clock: Callable[[], float] = time.monotonic) -> None:
        self._evaluation = evaluation
        self._lock = Lock()
        self._hands: Hands[Key] = Hands(clock)
        self._sittings: dict[str, tuple[Batch, datetime]] = {}

    def deal(self, name: str, holding: Sequence[Key] = (), *, size: int) -> DealtConcepts:
        """The next concepts of the recall sample and the topics that nobody has answered or holds."""
        thesauri = Thesauri(self._in_language_of(name))
        with self._lock:
            records = Records(self._evaluation.store, self._evaluation.graph("recall"))
            order = dict.fromkeys(key for plan in read_plans(thesauri, records) for _, key in plan.order)
            done = effective(read_answers(thesauri, records))
            numbers = {key: number for number, key in enumerate(order, 1) if key not in done}
            self._hands.keep_only(judge.name for judge in read_team(self._evaluation).active)
            hand = self._hands.deal(name, holding, numbers, numbers.__contains__, size)
        new = [(numbers[key], key) for key in hand if key not in holding]
        items = with_candidates(thesauri, new, CANDIDATES) if new else []
        return DealtConcepts(hand, items, Progress(len(order) - len(numbers), len(order)))

    def record(
        self, name: str, key: Key, matches: Iterable[tuple[str, str]], *, unsure: bool, comment: str
    ) -> None:
        """Store an answer; with no matches and not `unsure`, it is "no match". The same one again changes nothing."""
        side, concept = key
        given, evaluation = list(matches), self._in_language_of(name)
        with self._lock:
            record_answer(
                evaluation,
                concept,
                given,
                judge=name,
                side=side,
                no_match=not given and not unsure,
                unsure=unsure,
                comment=comment,
                batch=self._sitting(name),
            )
            self._hands.play(name, key)

    def search(self, name: str, text: str, side: Side) -> list[Concept]:
        return search_concepts(self._in_language_of(name), text, side=side, limit=SEARCH_RESULTS)

    def _in_language_of(self, name: str) -> Evaluation:
        shared = self._evaluation
        return Evaluation(
            shared.store, shared.name, read_team(shared).judge(name).language or shared.language
        )

    def _sitting(self, name: str) -> Batch:
        now = datetime.now(UTC)
        batch, used = self._sittings.get(name, (None, now))
        if batch is None or now - used > END_OF_SITTING or batch.iri in withdrawn(self._evaluation.store):
            batch = Batch(f"recall answers by {name} in the browser")
        self._sittings[name] = batch, now
        return batch
