"""Where the queries and the shapes are."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """`queries/` or `shapes/`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    beside = package.parent
    return (
        beside if (beside / "pyproject.toml").exists() and (beside / folder).is_dir() else package
    ) / folder
