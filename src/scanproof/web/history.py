"""Past checks on disk: a folder each, with its files, its results and its review."""

import json
import os
import re
import secrets
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Any

import filelock

from scanproof.errors import ScanproofError
from scanproof.outputs import made_folder, replacing
from scanproof.report.review import Change, Review
from scanproof.web.models import Check, Job, State

ID = r"^[0-9]{20}-[0-9a-f]{16}$"  # its time first, so that names sort by age


class History:
    """Has its folder to itself until `close`."""

    def __init__(self, folder: Path) -> None:
        self._folder = made_folder(folder.absolute(), private=True)
        # Readers take it too: Windows neither replaces nor deletes a file that is open.
        self._files = RLock()
        self._claim = filelock.FileLock(self._folder / "server.lock", thread_local=False)
        try:
            self._claim.acquire(blocking=False)
        except filelock.Timeout as error:
            cause = f"another server keeps its checks in {folder}"
            raise ScanproofError(cause, "Use that one, or name another --data.") from error
        except OSError as error:
            cause = f"the folder {folder} cannot be used ({error.strerror})"
            raise ScanproofError(cause, "Name another --data.") from error

    def close(self) -> None:
        self._claim.release()

    def held(self) -> AbstractContextManager[object]:
        """Nothing else is read or written meanwhile."""
        return self._files

    def tidy(self) -> None:
        """After the last run, which may have been killed."""
        for id_ in self.ids():
            if not (self.folder(id_) / "check.json").exists():
                self.delete(id_)
            elif (check := self.get(id_)) and not check.has_ended:
                check.state, check.errors = (
                    State.FAILED,
                    ["The server was stopped. Start the check again."],
                )
                self.put(check)

    def new(self, job: Job) -> Check:
        now = datetime.now(UTC)
        check = Check(
            id=f"{now:%Y%m%d%H%M%S%f}-{secrets.token_hex(8)}", job=job, files=[], created=now
        )
        made_folder(made_folder(self.folder(check.id), private=True) / "files")
        return check

    def folder(self, id_: str) -> Path:
        if not re.fullmatch(ID, id_):
            raise ValueError(id_)
        return self._folder / id_

    def get(self, id_: str) -> Check | None:
        try:
            return Check.model_validate(self.read(id_, "check"))
        except OSError, ValueError:
            return None

    def put(self, check: Check) -> None:
        self.write(check.id, "check", check.model_dump(mode="json"))

    def newest(self, skipped: int, count: int) -> list[Check]:
        chosen = self.ids()[skipped : skipped + count]
        return list(filter(None, map(self.get, chosen)))

    def delete(self, id_: str) -> None:
        with self._files:
            (self.folder(id_) / "check.json").unlink(missing_ok=True)  # `tidy` finishes the rest
            shutil.rmtree(self.folder(id_), ignore_errors=True)

    def review(self, id_: str) -> Review:
        """It begins with the decisions that scanproof 0.1 stored, whose file stays as it is."""
        first = [
            Change(id=f"{key}/{aspect}", target=key, aspect=aspect, value=value)
            for key, decision in self.read(id_, "decisions", {}).items()
            for aspect, value in decision.items()
            if value
        ]
        return Review([*first, *map(Change.model_validate, self.read(id_, "changes", []))])

    def add_changes(self, id_: str, changes: Sequence[Change]) -> None:
        added = [own.model_dump(mode="json") for own in changes]
        with self._files:
            self.write(id_, "changes", [*self.read(id_, "changes", []), *added])

    def read(self, id_: str, name: str, otherwise: Any = None) -> Any:
        try:
            with self._files:
                text = (self.folder(id_) / f"{name}.json").read_bytes()
        except FileNotFoundError:
            return otherwise
        return json.loads(text)

    def write(self, id_: str, name: str, value: object) -> None:
        path = self.folder(id_) / f"{name}.json"
        with self._files, replacing(path) as temporary, temporary.open("w") as file:
            file.write(json.dumps(value))
            file.flush()
            os.fsync(file.fileno())  # what was called saved outlasts a power cut

    def ids(self) -> list[str]:
        """The newest first."""
        names = (path.name for path in self._folder.iterdir())
        return sorted((name for name in names if re.fullmatch(ID, name)), reverse=True)
