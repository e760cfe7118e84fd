"""How long a verdict and the next item take, on the demo's store and at the size of the food track.

    python -m benchmarks.judging_latency [--folder DIR]

Each store is served by `serve` in a process of its own. A round is what the judging page does after a key: it sends
the verdict, waits until that is on disk, and fills its hand. The stores take turns, so that other load on the
machine falls on both. With --folder, the stores are built once and kept.
"""

import argparse
import shutil
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.track import generate
from ontoeval_rdf.evaluation.batches import batches
from ontoeval_rdf.evaluation.direction import use_thesauri
from ontoeval_rdf.evaluation.handle import open_evaluation
from ontoeval_rdf.evaluation.judging import retract
from ontoeval_rdf.evaluation.loading import load_alignments, load_thesaurus
from ontoeval_rdf.evaluation.sampling import draw_sample
from ontoeval_rdf.evaluation.strata import stratify
from ontoeval_rdf.example.demo import run_demo
from tests.web.judging_client import Client, admit
from tests.web.serving import serving

TARGET_MS, TARGET_RATIO = 100, 2
#: The size of both samples, and the rounds, which go on into the rest of the pool.
SAMPLE, ROUNDS = 300, 600


def build_demo(folder: Path) -> Path:
    store = run_demo(folder).store
    with open_evaluation(store) as evaluation:
        for batch in batches(evaluation):
            if batch.description.startswith("reference"):
                retract(evaluation, batch.id)
    return store


def build_track(folder: Path) -> Path:
    if not (store := folder / "store").exists():
        track = generate(folder)
        with open_evaluation(store) as evaluation:
            load_thesaurus(evaluation, track.source, "agrovoc")
            load_thesaurus(evaluation, track.target, "nalt")
            use_thesauri(evaluation, "agrovoc", "nalt")
            load_alignments(evaluation, track.systems)
            stratify(evaluation, "food")
            draw_sample(evaluation, budget=SAMPLE)
    return store


def measure(stores: dict[str, Path], scratch: Path) -> dict[str, list[float]]:
    """Milliseconds for each round."""
    rounds: dict[str, list[float]] = {name: [] for name in stores}
    with ExitStack() as stack:
        clients = {}
        for name, store in stores.items():
            copy = shutil.copytree(store, scratch / name)
            token = admit(copy, "judge-a")
            clients[name] = Client(stack.enter_context(serving(copy)), token)
            started = time.perf_counter()
            clients[name].deal()
            print(f"{name}: the first hand took {1000 * (time.perf_counter() - started):.0f} ms")
        for _ in range(ROUNDS):
            for name, client in clients.items():
                started = time.perf_counter()
                client.judge()
                client.deal(rest=len(rounds[name]) >= SAMPLE - 4)
                rounds[name].append(1000 * (time.perf_counter() - started))
    return rounds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch) / "built"
        stores = {"demo": build_demo(folder / "demo"), "track": build_track(folder / "track")}
        rounds = measure(stores, Path(scratch))
    slow = {name: float(np.percentile(times, 95)) for name, times in rounds.items()}
    for name, times in rounds.items():
        print(
            f"{name}: median {np.median(times):.0f} ms, 95th percentile {slow[name]:.0f}, longest {max(times):.0f}"
        )
    ratio = slow["track"] / slow["demo"]
    print(f"track / demo at the 95th percentile: {ratio:.2f}")
    if slow["track"] >= TARGET_MS or ratio > TARGET_RATIO:
        sys.exit(f"missed: under {TARGET_MS} ms, and at most {TARGET_RATIO} times the demo's")


if __name__ == "__main__":
    main()
