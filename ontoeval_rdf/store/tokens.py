"""Who may use the service. Only a hash of each token is kept, in files, where no query and no export reaches."""

import hashlib
import json
import os
import secrets
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from ontoeval_rdf.errors import StoreError, UsageError
from ontoeval_rdf.store.protocol import Store

ACCESS = "access"


class Right(StrEnum):
    """A judge gives verdicts, a reader sees the results, and the organiser does both."""

    JUDGE = "judge"
    READER = "reader"
    ORGANISER = "organiser"


@dataclass(frozen=True)
class Holder:
    """Whom a token was given to."""

    name: str
    right: Right
    evaluation: str
    issued: datetime


class Tokens:
    """One file for each token, named by its hash, so that processes share them without a lock or a cache."""

    def __init__(self, store: Store, evaluation: str) -> None:
        self._folder = access_folder(store) / "tokens"
        self._evaluation = evaluation

    def issue(self, name: str, right: Right = Right.JUDGE) -> str:
        """A new token, which cannot be shown again. It replaces the holder's earlier one."""
        token = new_token()
        self.revoke(name, right)
        issued = datetime.now(UTC).isoformat()
        write_private(
            self._path(token),
            {"name": name, "right": right, "evaluation": self._evaluation, "issued": issued},
        )
        return token

    def revoke(self, name: str, right: Right = Right.JUDGE) -> bool:
        """End the holder's token from the next request on. False if there was none."""
        paths = [path for path, holder in self._stored() if (holder.name, holder.right) == (name, right)]
        for path in paths:
            path.unlink(missing_ok=True)
        return bool(paths)

    def holder(self, token: str) -> Holder | None:
        """None for a token that is unknown, revoked, or for another evaluation."""
        return self._read(self._path(token))

    def holders(self, right: Right = Right.JUDGE) -> list[Holder]:
        return sorted((each for _, each in self._stored() if each.right is right), key=lambda each: each.name)

    def _path(self, token: str) -> Path:
        # A token is 256 random bits, so its hash needs neither salt nor stretching.
        return self._folder / f"{_sha256(token)}.json"

    def _stored(self) -> Iterator[tuple[Path, Holder]]:
        return ((path, holder) for path in self._folder.glob("*.json") if (holder := self._read(path)))

    def _read(self, path: Path) -> Holder | None:
        try:
            said = json.loads(path.read_bytes())
            issued = datetime.fromisoformat(said["issued"])
            holder = Holder(said["name"], Right(said["right"]), said["evaluation"], issued)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise StoreError(
                f"{path} cannot be read: {error}. Delete it, and issue that link again."
            ) from error
        return holder if holder.evaluation == self._evaluation else None


def new_token() -> str:
    # Hexadecimal, because mail programs cut a closing - or _ off a link.
    return secrets.token_hex(32)


def access_folder(store: Store) -> Path:
    """Inside the store's folder. For an outside store, $ONTOEVAL_ACCESS or one of this user's, named by the URL."""
    if database := getattr(store, "folder", None):
        return Path(database).parent / ACCESS
    if address := getattr(store, "address", None):
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        default = state / "ontoeval-rdf" / _sha256(address.url.rstrip("/"))[:16]
        return Path(os.environ.get("ONTOEVAL_ACCESS") or default)
    raise UsageError("a store in memory cannot be shared. Open one in a folder or at a URL.")


def write_private(path: Path, content: object) -> None:
    """Write JSON whole or not at all, to a file that only this user can read."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent, suffix=".part", delete=False) as file:
            json.dump(content, file)
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).replace(path)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}. Check the folder's permissions.") from error


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
