"""Write commands.md from the commands themselves: `python docs/write_commands.py`."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from ontoeval_rdf.cli.main import app


def reference() -> str:
    opening = (
        "# Commands\n\n<!-- Written by docs/write_commands.py. Edit the commands' help, not this page. -->\n"
    )
    return "\n".join([opening, *_sections(typer.main.get_command(app), ())])


def _sections(command: Any, path: tuple[str, ...]) -> Iterator[str]:
    children = getattr(command, "commands", {})
    if not path or not children:
        yield from _section(command, path)
    for name, child in children.items():
        yield from _sections(child, (*path, name))


def _section(command: Any, path: tuple[str, ...]) -> Iterator[str]:
    options = [each for each in command.params if each.param_type_name == "option"]
    arguments = [each.metavar or each.name.upper() for each in command.params if each not in options]
    yield f"## `{' '.join([*path, *arguments])}`\n" if path else "## Global options\n"
    if path:
        prose, _, listing = inspect.cleandoc(command.help).partition("\b\n")
        yield prose.strip() + "\n" + (f"\n```text\n{listing}\n```\n" if listing else "")
    else:
        yield "They go before the command: `ontoeval-rdf --store DIR status`.\n"
    if options:
        yield "| Option | Meaning |\n|---|---|\n" + "".join(_row(command, each) for each in options)


def _row(command: Any, option: Any) -> str:
    spelled, _ = option.get_help_record(typer.Context(command))
    default = "" if option.is_flag or option.default in (None, "", (), []) else f"Default: {option.default}."
    meaning = " ".join(filter(None, (option.help, "Required." if option.required else default)))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (f"`{spelled}`", meaning)) + " |\n"


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(reference(), encoding="utf-8")
