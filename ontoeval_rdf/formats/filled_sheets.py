"""Keeping an export from replacing a sheet on which someone has judged."""

from pathlib import Path

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.formats.files import extension, opened
from ontoeval_rdf.formats.grids import Grid, column_key, grids_of

#: The column that a judge fills in, with the others that show a sheet or a recall worksheet.
_ENTRY_COLUMNS = {"verdict": {"source", "target"}, "answer": {"concept"}}
#: `export judgements` writes this column. Its file is a copy of what the store has, and may be replaced.
_EXPORT_COLUMN = "judgerole"


def refuse_filled_sheet(path: str | Path) -> None:
    """Raise an error if the file is a sheet or a recall worksheet with a verdict or an answer in it."""
    if extension(path) not in (".csv", ".tsv", ".xlsx") or not Path(path).is_file():
        return
    try:
        with opened(path) as content:
            grids = grids_of(content)
    except InputError:
        return
    if any(map(_is_filled, grids)):
        raise InputError(
            "is a sheet that someone has filled in, so it was not replaced. To read it in, use "
            "`load judgements` or `recall load`. To write, choose another name.",
            path,
        )


def _is_filled(grid: Grid) -> bool:
    lines = grid.lines()
    try:
        for _, header in lines:
            keys = [column_key(cell) for cell in header]
            for entry, others in _ENTRY_COLUMNS.items():
                if entry in keys and others.issubset(keys) and _EXPORT_COLUMN not in keys:
                    column = keys.index(entry)
                    return any(any(cells[column : column + 1]) for _, cells in lines)
    except InputError:  # The file cannot be split at this grid's separator.
        pass
    return False
