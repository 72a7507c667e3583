"""numba's own cache of compiled kernels, with two changes.

It notices a change in the files beside a kernel's, where its steps are. And a damaged file or a
full disk only means that a kernel is compiled again.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching


class KernelCache(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Taken on import: the files may change while a server runs the code that it loaded.
        checksum = _checksum_of_sources(Path(function.__code__.co_filename).parent)
        name = f"{self._impl.filename_base}.{checksum}"
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, name, checksum)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


@cache
def _checksum_of_sources(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:12]
