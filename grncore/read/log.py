"""Notices and errors that name the file that they are about."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import compress

from grncore.model import InputError, Notice, name_some
from grncore.model.arrays import Array
from grncore.model.messages import Decision, Dropped, counted

LOUD_SHARE = 0.05  # losing more of a file than this is a warning


@dataclass(frozen=True)
class Log:
    """Messages start with `name`. Where that stands for joined files, `file` is the first one.

    `kept` are the samples and genes that the user asked to keep.
    """

    name: str
    notices: list[Notice] = field(default_factory=list)
    file: str | None = None
    kept: frozenset[str] = frozenset()

    def note(
        self,
        text: str,
        *,
        warning: bool = False,
        decision: Decision | None = None,
        dropped: Dropped | None = None,
    ) -> None:
        self.notices.append(Notice(self._about_file(text), warning, self._file, dropped, decision))

    def drop(
        self,
        kind: str,
        names: Iterable[object],
        reason: str,
        *,
        of: int | None = None,
        harmless: int = 0,
        advice: str = "",
        decision: Decision | None = None,
    ) -> None:
        """Record what was left out, if anything: "Left out 2 of 90 genes <reason>: a, b."

        It is a warning if that is a real share of the `of` that there were, or if `of` is 0.
        Without `of`, nothing of value was lost. So many of the names are `harmless` to lose.
        """
        dropped = Dropped(kind, reason, tuple(map(str, names)))
        if not (count := len(dropped.names)):
            return
        amount = f"{count:,} of {counted(of, kind)}" if of else counted(count, kind)
        text = f"Left out {amount} {reason}: {name_some(dropped.names)}. {advice}".strip()
        warning = of is not None and count - harmless > LOUD_SHARE * of
        self.note(text, warning=warning, decision=decision, dropped=dropped)

    def set_aside(
        self,
        kind: str,
        names: Sequence[str] | Array,
        marked: Array,
        reason: str,
        of: int | None = None,
        undo: Decision | None = None,
    ) -> Array:
        """Leave out the marked samples or genes, but for those that the user keeps. Says which.

        They are listed, together with the reading option that brings them back.
        """
        marked = marked.copy()
        if self.kept:
            marked[marked] = [name not in self.kept for name in compress(names, marked)]
        left_out = tuple(compress(names, marked.tolist())) if marked.any() else ()
        if kind in ("sample", "column"):
            undo = Decision("failed_sample", "keep_samples", left_out)
        elif undo is None:
            undo = Decision("rare_genes", "keep_genes", left_out)
        self.drop(kind, left_out, reason, of=of, decision=undo)
        return marked

    def error(self, text: str, *, option: str | None = None) -> InputError:
        return InputError(self._about_file(text), self._file, option)

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Name this file in an error from code that knows of no file."""
        try:
            yield
        except InputError as error:
            if error.file is not None:
                raise
            raise self.error(str(error), option=error.option) from error

    @property
    def _file(self) -> str:
        return self.file or self.name

    def _about_file(self, text: str) -> str:
        return f"{self.name}: {text.replace('….', '…')}"

    def about(self, name: str) -> "Log":
        """A log for another file, whose notices join this one's."""
        return Log(name, self.notices, kept=self.kept)
