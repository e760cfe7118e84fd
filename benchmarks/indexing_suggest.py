"""`index train` and `index suggest` on FAO-780, against Annif's MLLM: `python benchmarks/indexing_suggest.py`.

Runs the commands themselves, trained on the 623 and scored on the 156, and exits 1 if a target is missed.
With `--cross-validate` it uses the 623 alone, which is how to judge a change to the method.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

DATA = Path(os.environ.get("ONTOEVAL_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()
TRAIN, TEST = (DATA / "indexing" / f"fao780-{part}.jsonl.gz" for part in ("train", "test"))
MLLM = DATA / "indexing" / "annif" / "mllm.suggestions.jsonl.gz"
#: Measured once with Annif 1.4.3 on the same split. This script does not run Annif.
MLLM_CPU_SECONDS = 281
FOLDS = 3
SHOWN = ("F1@5", "NDCG@10", "Precision@1", "F1_score_microavg")


def run(folder, *arguments):
    """A command's output and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "ontoeval_rdf", "--store", "store", *map(str, arguments)]
    output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def shown(interval):
    return "{estimate:.3f} ({low:.3f} to {high:.3f})".format(**interval)


def cross_validate(folder):
    lines, suggested = gzip.decompress(TRAIN.read_bytes()).splitlines(keepends=True), ""
    for fold in range(FOLDS):
        (folder / "rest.jsonl").write_bytes(
            b"".join(line for n, line in enumerate(lines) if n % FOLDS != fold)
        )
        (folder / "fold.jsonl").write_bytes(b"".join(lines[fold::FOLDS]))
        run(folder, "index", "train", "rest.jsonl", "--thesaurus", "agrovoc")
        suggested += run(folder, "index", "suggest", "fold.jsonl")[0]
    (folder / "ours.jsonl").write_text(suggested, encoding="utf-8")
    score = json.loads(run(folder, "index", "score", "ours.jsonl", "--gold", TRAIN, "--format", "json")[0])
    for name in SHOWN:
        print(name, shown(score["intervals"][name]))


def against_mllm(folder, loading):
    _, training = run(folder, "index", "train", TRAIN, "--thesaurus", "agrovoc")
    _, suggesting = run(folder, "index", "suggest", TEST, "--out", "ours.jsonl")
    output, _ = run(
        folder, "index", "score", "ours.jsonl", "--gold", TEST, "--against", MLLM, "--format", "json"
    )
    score = json.loads(output)
    print("| Measure | Ours | MLLM | Difference | p |\n|---|---|---|---|---|")
    for name in SHOWN:
        test = score["comparison"][name]
        cells = map(shown, (score["intervals"][name], test["other"], test["difference"]))
        print(f"| {name} | {' | '.join(cells)} | {test['p_value']:.4f} |")
    total = loading + training + suggesting
    print(
        f"\nCPU seconds: load {loading:.1f}, train {training:.1f}, suggest {suggesting:.1f}; {total:.1f} in all."
    )
    print(f"The model takes {(folder / 'indexing-model.npz').stat().st_size / 1e6:.1f} MB.")
    if score["comparison"]["F1@5"]["difference"]["estimate"] <= 0 or total > MLLM_CPU_SECONDS / 3:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        thesaurus = DATA / "agrovoc" / "agrovoc-oldns-en.rdf.gz"
        _, seconds = run(scratch, "load", "thesaurus", thesaurus, "--name", "agrovoc")
        if "--cross-validate" in sys.argv:
            cross_validate(Path(scratch))
        else:
            against_mllm(Path(scratch), seconds)
