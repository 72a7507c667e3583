"""Fetches a file from its publisher, once. This is the only code that reaches the internet."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from grncore import __version__

T = TypeVar("T")
SILENCE_SECONDS, TOTAL_SECONDS = 30.0, 300.0
MAX_BYTES = 200_000_000
_RETRIES, _TOO_MANY_REQUESTS = 3, 429
_NO_ISSUER = "unable to get local issuer certificate"  # OpenSSL's words


class DownloadError(Exception):
    """Its text completes "It could not be downloaded: …". Unless it is `lasting`, it may pass."""

    def __init__(self, cause: str, *, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting


@dataclass(frozen=True)
class Download:
    """`file` is its name in the cache. With a `query`, the address is a GraphQL service.

    A server need not state a length, so every copy must have `least_lines` to count as whole. A
    fixed release must also come from its publisher with this `sha256`.
    """

    url: str
    file: str
    least_lines: int = 0
    sha256: str | None = None
    query: str | None = None

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def path(self) -> Path:
        from platformdirs import user_cache_path

        folder = os.environ.get("GRNCORE_CACHE") or user_cache_path("grncore", appauthor=False)
        return Path(folder) / "downloads" / self.file

    def get(self, parse: Callable[[bytes], T]) -> tuple[T, date]:
        """The parsed file, and the day that it was fetched.

        `parse` raises a ValueError for bytes that are not the file. Those are never cached.
        """
        with suppress(OSError, DownloadError):
            parsed = self._parse_whole(self.path.read_bytes(), parse)
            return parsed, date.fromtimestamp(self.path.stat().st_mtime)
        url = self._address()
        data = _fetch_in_time(url, self.query)
        parsed = self._parse_whole(data, parse)
        if url == self.url and self.sha256 not in (None, hashlib.sha256(data).hexdigest()):
            raise DownloadError("what arrived does not have the published checksum")
        self._store(data)
        return parsed, date.today()

    def _address(self) -> str:
        setting = os.environ.get("GRNCORE_DOWNLOADS", "")
        if setting.startswith(("http://", "https://")):
            return f"{setting.rstrip('/')}/{self.file}"
        if setting:
            cause = f"downloads are turned off (GRNCORE_DOWNLOADS is {setting})"
            raise DownloadError(cause, lasting=True)
        return self.url

    def _parse_whole(self, data: bytes, parse: Callable[[bytes], T]) -> T:
        try:
            parsed = parse(data)
        except ValueError as error:
            raise DownloadError("what arrived is not the expected table") from error
        if (lines := len(data.splitlines())) < self.least_lines:
            raise DownloadError(f"only {lines:,} of at least {self.least_lines:,} lines arrived")
        return parsed

    def _store(self, data: bytes) -> None:
        """Whole or not at all. With no place to write, the file is fetched again next time."""
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.path.parent) as folder:
                draft = Path(folder) / self.file
                draft.write_bytes(data)
                draft.replace(self.path)


def _fetch_in_time(url: str, query: str | None) -> bytes:
    """On a thread of its own, since a socket's timeout starts anew with each byte."""
    answer: Future[bytes] = Future()
    given_up = threading.Event()

    def fetch() -> None:
        try:
            answer.set_result(_fetch(url, query, given_up))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=fetch, daemon=True).start()
    try:
        return answer.result(TOTAL_SECONDS)
    except TimeoutError:
        raise DownloadError("the transfer did not come to an end") from None
    finally:
        given_up.set()


def _fetch(url: str, query: str | None, given_up: threading.Event) -> bytes:
    import requests
    from requests.adapters import HTTPAdapter, Retry

    retry = Retry(
        connect=0,
        read=0,
        other=0,
        status=_RETRIES,
        status_forcelist=[_TOO_MANY_REQUESTS],
        allowed_methods=None,
        backoff_factor=2,
        raise_on_status=False,
    )
    method, body = ("POST", {"query": query}) if query else ("GET", None)
    cause, data = "the server did not answer", bytearray()
    try:
        with requests.Session() as session:
            session.headers["User-Agent"] = f"grncore/{__version__}"
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            response = session.request(method, url, json=body, stream=True, timeout=SILENCE_SECONDS)
            if not response.ok:
                raise DownloadError(f"the server answered with error {response.status_code}")
            cause = "the transfer broke off"
            for chunk in response.iter_content(1 << 12):
                data += chunk
                if given_up.is_set() or len(data) > MAX_BYTES:
                    raise DownloadError("the transfer did not come to an end")
    except requests.exceptions.SSLError as error:
        cause = "the server's certificate could not be verified"
        if _NO_ISSUER in str(error):
            cause += ", most likely as the server leaves out its intermediate certificate"
        raise DownloadError(cause, lasting=True) from error
    except requests.RequestException as error:
        raise DownloadError(cause) from error
    return bytes(data)
