r"""Find the SERVICE clauses of a query before it runs, since Oxigraph has no switch to turn them off.

Parsers disagree on where a token ends. Oxigraph needs no space around a keyword (`1SERVICE<x>{}`), `<` opens
either an IRI or a comparison, and `\u0053` is decoded everywhere by some and only in strings by others.
So every reading is followed, and a clause that any of them sees counts.
"""

import re
from collections.abc import Iterable, Iterator

from ontoeval_rdf.errors import InputError
from ontoeval_rdf.federation.presets import PRESETS, Via
from ontoeval_rdf.vocab import PREFIXES

#: Each keyword, and each place with two readings, may cost a pass over the query.
MAX_DOUBTS = 300

_GAP = r"(?:\s|\#[^\r\n]*+)*+"
_IRI = r'<[^<>"\x00-\x20]*+>'
_NAME = r"""[^\s<>{}()\#'":?$]*+"""
_TOKEN = re.compile(
    rf"""(?P<keyword>service|prefix)
      | (?P<iri>{_IRI})
      | (?P<comment>\#[^\r\n]*+)
      | '''(?:\\.|[^'\\]|'(?!''))*+''' | \"\"\"(?:\\.|[^"\\]|"(?!""))*+\"\"\"
      | '(?:\\.|[^'\\])*+' | "(?:\\.|[^"\\])*+"
      | (?P<unclosed>['"])
      | [?$]\w+ | :\w[\w-]*+ | \\.""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_TARGET = re.compile(
    # Virtuoso allows options in brackets between the target and its pattern.
    rf"{_GAP}(?:silent{_GAP})?({_IRI}|[?$]{_NAME}|{_NAME}:(?:\\.|[^\s<>{{}}()\#])*+){_GAP}(?:\{{|\({_GAP}(?:define|in|out))",
    re.IGNORECASE,
)
_DECLARATION = re.compile(rf"{_GAP}({_NAME}):{_GAP}({_IRI})")
_SURELY_AN_IRI = re.compile(r"<[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_MATTERS_AS_CODE = re.compile(r"['#]|service|prefix", re.IGNORECASE)
_CODEPOINT = re.compile(r"\\u([0-9A-Fa-f]{4})|\\U(000[0-9A-Fa-f]{5}|0010[0-9A-Fa-f]{4})")


def service_targets(query: str) -> list[str]:
    """The endpoints that a query would call: IRIs, or the text as written where it is a variable.

    >>> service_targets('PREFIX e: <http://127.0.0.1/> ASK { ?s ?p "SERVICE <a> {" SERVICE e:sparql {} }')
    ['http://127.0.0.1/sparql']
    """
    readings = dict.fromkeys((query, _decoded(query)))
    return list(dict.fromkeys(target for text in readings for target in _targets(text)))


def check_services(query: str, allowed: Iterable[str] = (), *, remedy: str | None = None) -> list[str]:
    """The endpoints that a query calls. Raises `InputError` unless each is allowed, by URL or preset name.

    `remedy` replaces the advice to use `--allow-service`.
    """
    permitted = {PRESETS[name].addresses.get(Via.SPARQL) if name in PRESETS else name for name in allowed}
    targets = service_targets(query)
    for target in targets:
        if target.startswith(("?", "$")):
            advice = remedy or "Write the endpoint's URL in its place, and allow that with --allow-service."
            raise InputError(f"SERVICE {target} could call any endpoint. {advice}")
        if target not in permitted:
            advice = remedy or f"To let the query call it, add --allow-service {target}"
            raise InputError(f"SERVICE <{target}> is not allowed. {advice}")
    return targets


def _decoded(text: str) -> str:
    return _CODEPOINT.sub(lambda match: chr(int(match[1] or match[2], 16)), text)


def _targets(text: str) -> Iterator[str]:
    if "service" not in text.lower():
        return
    namespaces = {prefix: [namespace] for prefix, namespace in PREFIXES.items()}
    written = []
    for keyword in sorted(_keywords(text), key=re.Match.start):
        if keyword[0].lower() == "service":
            if clause := _TARGET.match(text, keyword.end()):
                written.append(clause[1])
        elif declaration := _DECLARATION.match(text, keyword.end()):
            namespaces.setdefault(declaration[1], []).append(_decoded(declaration[2][1:-1]))
    for target in dict.fromkeys(written):
        prefix, colon, local = target.partition(":")
        if target.startswith("<"):
            yield _decoded(target[1:-1])
        elif colon and prefix in namespaces:
            yield from (namespace + local.replace("\\", "") for namespace in namespaces[prefix])
        else:
            yield target


def _keywords(text: str) -> Iterator[re.Match[str]]:
    """Each SERVICE or PREFIX that some reading puts outside strings, comments, IRIs and names."""
    seen: set[int] = set()
    starts = [0]
    doubts = 0
    while starts:
        for token in _TOKEN.finditer(text, starts.pop()):
            if token.start() in seen or token["unclosed"]:
                break
            seen.add(token.start())
            if token["keyword"]:
                doubts += 1
                yield token
            elif (other := _other_reading(token)) is not None:
                doubts += 1
                starts.append(other)
            if doubts > MAX_DOUBTS:
                raise InputError("the query is too intricate to be checked for SERVICE. Split it up.")


def _other_reading(token: re.Match[str]) -> int | None:
    """Where another parser would go on after this token, if that could change what it sees."""
    if token["iri"] and not _SURELY_AN_IRI.match(token[0]) and _MATTERS_AS_CODE.search(token[0]):
        return token.start() + 1
    text, end = token.string, token.end()
    if token["comment"] and text.startswith("\r", end) and not text.startswith("\r\n", end):
        line_feed = text.find("\n", end)
        return line_feed if line_feed >= 0 else None
    return None
