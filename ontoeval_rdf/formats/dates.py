"""The time of a verdict, as files give it."""

import re
from datetime import UTC, datetime

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.formats.tables import quoted

_YEAR_FIRST = re.compile(r"(\d{4})[/.\-](\d\d?)[/.\-](\d\d?)(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)([/.\-])(\d\d?)\2(\d{4})(.*)")
_MONTH_NAMES = ("%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y", "%d-%b-%y")


def parse_time(text: str) -> datetime:
    """A date or a time, in UTC. One with no zone is taken to be in UTC; 01/02/2026 is refused as ambiguous.

    >>> parse_time("25/12/2026") == parse_time("2026-12-25T01:00:00+01:00")
    True
    """
    try:
        time = datetime.fromisoformat(_iso(text))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InputError(f"{quoted(text)} is not a date. Write it like 2026-01-31.") from None


def _iso(text: str) -> str:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, rest = match.groups()
    elif match := _YEAR_LAST.fullmatch(text):
        day, mark, month, year, rest = match.groups()
        # Dots are only ever written day first.
        if mark != "." and int(day) != int(month) and max(int(day), int(month)) <= 12:
            raise InputError(f"{quoted(text)} may have the day or the month first. Write it like 2026-01-31.")
        if int(month) > 12:
            day, month = month, day
    else:
        for pattern in _MONTH_NAMES:
            try:
                return datetime.strptime(text, pattern).isoformat()
            except ValueError:
                continue
        return text
    return f"{year}-{month:0>2}-{day:0>2}{'T00:00' if rest[:1] in ('Z', '+', '-') else ''}{rest}"
