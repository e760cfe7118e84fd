"""A few concepts of a thesaurus, as people see them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ontoeval_rdf.model import Concept, local_name
from ontoeval_rdf.store.protocol import Store
from ontoeval_rdf.store.queries import select_for
from ontoeval_rdf.vocab import DCTERMS, OWL, SKOS

#: A concept's values by property IRI, each with its language.
Facts = Mapping[str, Sequence[tuple[str, str]]]

MOST_NARROWER = 25


def describe(
    store: Store, graph: str | None, iris: Iterable[str], language: str, *, narrower: bool = False
) -> dict[str, Concept]:
    """Concepts as a judge sees them. One that the graph lacks, or any if there is no graph, has only its IRI."""
    wanted = list(dict.fromkeys(iris))
    if graph is None:
        return {iri: Concept(iri) for iri in wanted}
    children: dict[str, list[str]] = defaultdict(list)
    for iri, child in select_for(store, "internal/thesaurus/children", [graph], "concept", wanted * narrower):
        children[iri].append(child)
    shown = {iri: sorted(found)[:MOST_NARROWER] for iri, found in children.items()}
    facts = _facts_with_ancestors(store, graph, wanted)
    context = {whole for iri in wanted for whole, _ in facts[iri].get(DCTERMS + "isPartOf", ())}
    facts |= read_facts(store, graph, context.union(*shown.values()) - facts.keys())
    return {iri: _concept(iri, facts, shown.get(iri, ()), language.lower()) for iri in wanted}


def read_facts(store: Store, graph: str, iris: Iterable[str]) -> dict[str, Facts]:
    facts: dict[str, dict[str, list[tuple[str, str]]]] = {iri: defaultdict(list) for iri in iris}
    for iri, predicate, value, language in select_for(
        store, "internal/thesaurus/facts", [graph], "concept", facts
    ):
        facts[iri][predicate].append((value, language.lower()))
    return dict(facts)


def _facts_with_ancestors(store: Store, graph: str, iris: Iterable[str]) -> dict[str, Facts]:
    facts: dict[str, Facts] = {}
    level = set(iris)
    while level:
        facts |= read_facts(store, graph, level)
        level = {parent for iri in level for parent in _parents(facts[iri])} - facts.keys()
    return facts


def _parents(facts: Facts) -> list[str]:
    """Its broader concepts; in a partonomy, where a class may have none, the wholes that it is part of."""
    return sorted(iri for iri, _ in facts.get(SKOS + "broader") or facts.get(DCTERMS + "isPartOf", ()))


def _concept(iri: str, facts: Mapping[str, Facts], narrower: Iterable[str], language: str) -> Concept:
    def texts(of: str, name: str) -> list[str]:
        return in_language(facts[of].get(SKOS + name, ()), language)

    def name(of: str) -> str:
        return next(iter(texts(of, "prefLabel") or texts(of, "altLabel")), "")

    def names(iris: Iterable[str]) -> list[str]:
        return [name(other) or local_name(other) for other in iris]

    label = name(iri)
    return Concept(
        iri=iri,
        label=label,
        synonyms=tuple(dict.fromkeys(text for text in _synonyms(facts[iri], language) if text != label)),
        definition=" ".join(texts(iri, "definition")),
        scope_note=" ".join(texts(iri, "scopeNote")),
        path=tuple(names(_path_from_root(iri, facts))),
        narrower=tuple(sorted(names(narrower))),
        part_of=tuple(sorted(names(whole for whole, _ in facts[iri].get(DCTERMS + "isPartOf", ())))),
        deprecated=any(value in ("true", "1") for value, _ in facts[iri].get(OWL + "deprecated", ())),
    )


def _synonyms(facts: Facts, language: str) -> list[str]:
    """The other labels in the language of the label shown, and those that are Latin or have no language."""
    preferred, alternative = facts.get(SKOS + "prefLabel", ()), facts.get(SKOS + "altLabel", ())
    tags = [tag for _, tag in preferred or alternative]
    shown = min(tags, key=lambda tag: _preference(tag, language), default="").partition("-")[0]
    wanted = {language.partition("-")[0], shown or "en", "", "la"}
    return sorted(text for text, tag in (*preferred, *alternative) if tag.partition("-")[0] in wanted)


def _path_from_root(iri: str, facts: Mapping[str, Facts]) -> list[str]:
    """One path among several parents: always by the first IRI, and never round a cycle."""
    path = [iri]
    while parent := next((each for each in _parents(facts[path[-1]]) if each not in path), None):
        path.append(parent)
    return path[:0:-1]


def in_language(values: Sequence[tuple[str, str]], language: str) -> list[str]:
    """The texts in the best language on offer: the user's, a variant of it, none, English, the first by tag."""
    best = min((tag for _, tag in values), key=lambda tag: _preference(tag, language), default="")
    return sorted(text for text, tag in values if tag == best)


def _preference(tag: str, language: str) -> tuple[bool, bool, bool, bool, str]:
    base = tag.partition("-")[0]
    return tag != language, base != language.partition("-")[0], tag != "", base != "en", tag
