"""What the writers take: a link with the grounds on which it is published, and the set that it is part of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ontoeval_rdf.model import Correspondence

#: SSSOM's own value for a set whose licence is not known.
UNSPECIFIED_LICENSE = "https://w3id.org/sssom/license/unspecified"


class Basis(StrEnum):
    """Why a link is accepted or rejected."""

    JUDGED = "judged"
    RULE = "rule"
    CONSENSUS = "consensus"


@dataclass(frozen=True)
class Link:
    """A correspondence to publish. `estimated_precision` is that of all the links with the same basis."""

    correspondence: Correspondence
    confidence: float | None = None
    basis: Basis | None = None
    estimated_precision: float | None = None
    judges: tuple[str, ...] = ()
    comment: str = ""


@dataclass(frozen=True)
class SetDescription:
    """What a file says of itself, and the labels of its concepts by IRI. With no `iri`, one is derived."""

    title: str = ""
    iri: str = ""
    license: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
