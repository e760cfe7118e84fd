"""The wheel, away from the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_all_that_the_demo_and_validate_need(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    def run(*arguments):
        return subprocess.run(
            [sys.executable, *arguments], cwd=site, capture_output=True, text=True, check=True
        ).stdout

    assert run("-c", "from ontoeval_rdf.resources import bundled; print(bundled('queries'))").startswith(
        str(site)
    )
    run("-m", "ontoeval_rdf", "demo", "demo")
    run("-m", "ontoeval_rdf", "--store", "demo/ontoeval-store", "validate")
    assert "made-up example" in (site / "demo/report.html").read_text(encoding="utf-8")
