"""HTTP with nothing done behind the caller's back."""

from base64 import b64encode
from string import punctuation
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from ontoeval_rdf.errors import UsageError

if TYPE_CHECKING:
    from urllib.request import OpenerDirector


def is_url(location: object) -> bool:
    return isinstance(location, str) and location.lower().startswith(("http://", "https://"))


def opener_for(url: str) -> "OpenerDirector":
    """An opener that raises for no status, and sends nothing on loopback through a proxy.

    It follows no redirect: urllib's own way turns a POST into a GET, and takes the credentials along.
    """
    from urllib import request

    parts = urlsplit(url)
    opener = request.OpenerDirector()
    opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.HTTPSHandler())
    opener.add_handler(request.UnknownHandler())
    if parts.hostname not in ("127.0.0.1", "::1", "localhost"):
        opener.add_handler(request.ProxyHandler())
    return opener


def without_credentials(url: str) -> tuple[str, str, str]:
    """The URL as messages may show it, then its user and its password.

    >>> without_credentials("https://curator-1:a%40b@store.example/sparql")
    ('https://store.example/sparql', 'curator-1', 'a@b')
    """
    try:
        parts = urlsplit(url)
        # A raw "/", "?" or "#" in a password ends the host early, and would leave the rest in view.
        usable = (
            is_url(url)
            and parts.hostname
            and parts.port != 0
            and "@" not in parts.path + parts.query + parts.fragment
        )
    except ValueError:
        usable = False
    if not usable:
        raise UsageError(
            "that is not a valid http:// or https:// address. Percent-encode any password, and any @ after the host."
        )
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()
    return quote(bare, safe=punctuation), unquote(parts.username or ""), unquote(parts.password or "")


def basic_authorization(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode()).decode()
