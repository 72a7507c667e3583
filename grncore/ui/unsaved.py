"""Keeps each tab's work in a private folder, so that it outlives the server.

A tab has two files: its project, and beside it its settings, so that a slider writes little.
"""

import hashlib
import json
import os
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from weakref import WeakValueDictionary

from platformdirs import user_state_path

from grncore.model import InputError
from grncore.model.messages import counted
from grncore.project.archive import project_bytes, read_project
from grncore.ui.hosts import is_shared
from grncore.ui.project_state import from_project, to_project
from grncore.ui.work import Work

KEPT_DAYS = 30
PAUSE_SECONDS = 2.0  # lets the page be drawn first, and gathers quick steps into one write


@dataclass(frozen=True)
class EarlierWork:
    name: str
    summary: str
    time: datetime


class UnsavedWork:
    """`earlier` is what other runs of the server left, the newest first.

    `problem` says why the last write failed, if it did.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem: str | None = None
        self._waiting: dict[str, Work] = {}
        self._written: WeakValueDictionary[str, Work] = WeakValueDictionary()
        self._timer: threading.Timer | None = None
        self._pause = PAUSE_SECONDS
        self._writing = threading.Lock()
        self.earlier = self._find_earlier()

    def keep(self, token: str, work: Work) -> None:
        """Write this tab's work soon."""
        self._waiting[_name(token)] = work
        if self._timer is None:
            self._timer = threading.Timer(self._pause, self.write)
            self._timer.daemon = True
            self._timer.start()

    def write(self) -> None:
        """Write all that is waiting. A slow write puts off the next, to leave the pages time."""
        with self._writing:
            self._timer, started = None, time.thread_time()
            while self._waiting:
                name, work = self._waiting.popitem()
                try:
                    self._write(name, work)
                except (OSError, InputError) as error:
                    self.problem = getattr(error, "strerror", None) or str(error)
            self._pause = max(PAUSE_SECONDS, 10 * (time.thread_time() - started))

    def hand_over(self, earlier_token: str, token: str) -> None:
        """A reloaded tab takes over its own files. A tab that is still open writes new ones."""
        self._rename(_name(earlier_token), _name(token))

    def open(self, earlier: EarlierWork) -> Work:
        """It stays on offer until it is deleted."""
        path, settings = self._paths(earlier.name)
        project = read_project(path)
        with suppress(OSError, ValueError, KeyError):  # the project has settings too, if older
            newest = json.loads(settings.read_bytes())["settings"]
            project = replace(project, state={**project.state, "settings": newest})
        return from_project(project, "your earlier work")

    def take_over(self, earlier: EarlierWork, token: str) -> None:
        self._rename(earlier.name, _name(token))
        self.earlier = [other for other in self.earlier if other != earlier]

    def delete(self, earlier: EarlierWork) -> None:
        self._delete(earlier.name)
        self.earlier = [other for other in self.earlier if other != earlier]

    def _write(self, name: str, work: Work) -> None:
        if not work.is_own:
            self._delete(name)
            return
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        project, settings = self._paths(name)
        if self._written.get(name) is not work or not project.exists():
            _replace(project, project_bytes(to_project(work)))
            self._written[name] = work
        about = {"summary": _summary(work), "settings": work.choices.to_json()}
        _replace(settings, json.dumps(about).encode())
        self.problem = None

    def _rename(self, old: str, new: str) -> None:
        with self._writing:
            self._waiting.pop(old, None)
            for source, target in zip(self._paths(old), self._paths(new), strict=True):
                with suppress(OSError):
                    source.replace(target)

    def _delete(self, name: str) -> None:
        for path in self._paths(name):
            path.unlink(missing_ok=True)

    def _paths(self, name: str) -> tuple[Path, Path]:
        return self.folder / f"{name}.grncore", self.folder / f"{name}.json"

    def _find_earlier(self) -> list[EarlierWork]:
        found = []
        for path in self.folder.glob("unsaved-*.json"):
            with suppress(OSError, ValueError, KeyError):
                written = path.stat().st_mtime
                if time.time() - written > KEPT_DAYS * 24 * 3600:
                    self._delete(path.stem)
                else:
                    summary = json.loads(path.read_bytes())["summary"]
                    found.append(EarlierWork(path.stem, summary, datetime.fromtimestamp(written)))
        return sorted(found, key=lambda earlier: earlier.time, reverse=True)


def _name(token: str) -> str:
    """The token opens a tab's work in the server's memory, so it is not written down."""
    return f"unsaved-{hashlib.sha256(token.encode()).hexdigest()[:16]}"


def _summary(work: Work) -> str:
    done = {"pinned result": len(work.pins), "edit": len(work.edits)}
    return ", ".join([work.study.name, *(counted(n, noun) for noun, n in done.items() if n)])


def _replace(path: Path, content: bytes) -> None:
    """Whole or not at all, and readable by this user alone."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        draft.touch(mode=0o600)
        draft.write_bytes(content)
        draft.replace(path)


@cache
def unsaved_work() -> UnsavedWork | None:
    """None on a shared server, which keeps nothing on disk, or if the user has turned it off."""
    chosen = os.environ.get("GRNCORE_UNSAVED_WORK")
    if is_shared() or chosen == "off":
        return None
    return UnsavedWork(Path(chosen or user_state_path("grncore", appauthor=False) / "unsaved"))
