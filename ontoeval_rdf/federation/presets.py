"""The publishers that can be fetched from by name."""

from dataclasses import dataclass
from enum import StrEnum


class Via(StrEnum):
    """How a publisher offers its thesaurus."""

    SPARQL = "sparql"
    SKOSMOS = "skosmos"
    DUMP = "dump"


@dataclass(frozen=True)
class Preset:
    """A publisher's addresses, the first being the usual one, and the scheme to take where it holds several."""

    addresses: dict[Via, str]
    scheme: str | None = None


PRESETS = {
    "agrovoc": Preset({Via.SPARQL: "https://agrovoc.fao.org/sparql"}, "http://aims.fao.org/aos/agrovoc"),
    "nalt": Preset(
        {
            Via.SKOSMOS: "https://lod.nal.usda.gov/rest/v1/nalt/",
            Via.DUMP: "https://lod.nal.usda.gov/downloads/nalt-full_dwn.rdf.zip",
        }
    ),
}
