"""Choosing a format from an Accept header (RFC 9110, section 12.5.1)."""

from collections.abc import Mapping

#: Each format, the preferred first, with the other media types that clients ask for it by.
RESULTS = {
    "application/sparql-results+json": ("application/json",),
    "application/sparql-results+xml": ("application/xml", "text/xml"),
    "text/csv": (),
    "text/tab-separated-values": (),
}
GRAPHS = {
    "text/turtle": ("application/x-turtle", "application/turtle", "text/n3"),
    "application/n-triples": ("text/plain",),
    "application/rdf+xml": ("application/xml", "text/xml"),
    "application/ld+json": ("application/json",),
}


def negotiate(accept: str, offers: Mapping[str, tuple[str, ...]]) -> str | None:
    """The offer of the highest quality, and among equals the one named first. None if none is acceptable.

    >>> negotiate("text/*;q=0.5, text/csv;q=0", RESULTS)
    'text/tab-separated-values'
    """
    ranges = _ranges(accept.strip() or "*/*")

    def standing(offer: str) -> tuple[float, int, int]:
        kinds = ((offer,), offers[offer], (offer.partition("/")[0] + "/*",), ("*/*",))
        for vagueness, names in enumerate(kinds):
            if matches := [ranges[name] for name in names if name in ranges]:
                quality, earliness = max(matches)
                return quality, -vagueness, earliness
        return 0, 0, 0

    best = max(offers, key=standing)
    return best if standing(best)[0] > 0 else None


def _ranges(accept: str) -> dict[str, tuple[float, int]]:
    ranges: dict[str, tuple[float, int]] = {}
    for position, item in enumerate(accept.lower().split(",")):
        name, *parameters = (part.strip() for part in item.split(";"))
        try:
            quality = next((float(each[2:]) for each in parameters if each.startswith("q=")), 1.0)
        except ValueError:
            continue
        ranges.setdefault(name, (quality, -position))
    return ranges
