"""What the command modules share. To keep `--help` fast, they import everything else inside their commands."""

from __future__ import annotations

from contextlib import AbstractContextManager
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

import typer

if TYPE_CHECKING:
    from ontoeval_rdf.evaluation.handle import Evaluation


class Settings(NamedTuple):
    """The global options."""

    store: str
    evaluation: str
    language: str


class TableOrJson(StrEnum):
    TABLE = "table"
    JSON = "json"


def new_app(description: str | None = None) -> typer.Typer:
    # Plain help, because rich's takes longer to import than the rest of `--help` together.
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        add_completion=False,
    )


def opened(context: typer.Context, *, create: bool = False) -> AbstractContextManager[Evaluation]:
    """The evaluation that the global options name. Only commands that bring data in may create the store."""
    from ontoeval_rdf.evaluation.handle import open_evaluation

    settings: Settings = context.obj
    return open_evaluation(settings.store, settings.evaluation, language=settings.language, create=create)
