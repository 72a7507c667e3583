"""What the user does to the files and to how they are read. The next rerun reads the change."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from grncore.model import Prior, Study, name_some
from grncore.prepare import Inputs
from grncore.read import File, Source, Upload
from grncore.read.source import Pasted
from grncore.ui.data.adding import ADD_UP, without_files
from grncore.ui.data.roles import TITLES
from grncore.ui.session import Session
from grncore.ui.waiting import Change, Confirmation, ListedFile
from grncore.ui.work import is_from_example, is_from_project

T = TypeVar("T")
PASTED = "pasted prior"


class UploadDraft:
    """The session's files and options, with the change that is still being read, if any."""

    def __init__(self, session: Session) -> None:
        self.session = session

    @property
    def study(self) -> Study:
        return self.session.study

    @property
    def inputs(self) -> Inputs:
        return (self.session.waiting or self.session.work).inputs

    @property
    def others(self) -> tuple[ListedFile, ...]:
        """The files that are not part of the study."""
        return (self.session.waiting or self.session.work).others

    @property
    def files(self) -> list[ListedFile]:
        """All files. A refused way of reading a file stands in the place of the one in use."""
        others = {id(listed.file.source) for listed in self.others}
        used = (ListedFile(role, file) for role, file in self.inputs.files())
        return [*self.others, *(listed for listed in used if id(listed.file.source) not in others)]

    @property
    def is_project(self) -> bool:
        """Whether the data come prepared from a saved project."""
        return any(map(is_from_project, self.inputs.expression))

    @property
    def can_build_prior(self) -> bool:
        return any(listed.role in ("genome", "promoters", "peaks") for listed in self.others)

    @property
    def pasted(self) -> str:
        texts = (listed.file.source.data for listed in self.files if listed.file.name == PASTED)
        return next(texts, b"").decode()

    def add(self, sources: Sequence[Source], role: str | None = None) -> None:
        """Bring files. Without a `role`, a file takes its namesake's, or else the one proposed."""
        own = [(r, file) for r, file in self.inputs.files() if not is_from_example(file)]
        files, repeated = [], []
        for file in map(File, sources):
            namesakes = [(r, f) for r, f in own if f.name == file.name and role in (None, r)]
            its_role = namesakes[0][0] if namesakes else role
            if its_role in ADD_UP and namesakes:
                if any(_same(file.source, other.source) for _, other in namesakes):
                    continue
                repeated.append(file.name)
            files.append(ListedFile(its_role, file))
        description = f"Added {name_some(listed.file.name for listed in files)}"
        if repeated:
            both = [replace(listed, keep_both=True) for listed in files]
            answers: dict[str, Callable[[], None]] = {
                "Replace it": partial(self._offer, description, files),
                "Keep both": partial(self._offer, description, both),
                "Cancel": lambda: None,
            }
            text = "Another file with this name is loaded. Replacing it keeps its label and weight."
            self.session.confirmation = Confirmation(text, tuple(repeated), answers)
        elif files:
            self._offer(description, files)

    def set_role(self, listed: ListedFile, role: str) -> None:
        """Its reading options stay behind, as they were for another kind of file."""
        description = f"Took {listed.file.name} for: {TITLES[role]}"
        self._revise(description, ListedFile(role, File(listed.file.source), keep_both=True))

    def change(self, listed: ListedFile, **options: Any) -> None:
        description = f"Changed the {_in_words(options)} of {listed.file.name}"
        self._revise(description, replace(listed, file=replace(listed.file, **options), error=None))

    def remove(self, listed: ListedFile) -> None:
        """A refused file only leaves the list, so whatever it was to replace stays in use."""
        inputs, others = self.inputs, [other for other in self.others if other is not listed]
        if listed not in self.others:
            inputs = without_files(inputs, lambda file: file.source is listed.file.source)
        self._wait(f"Took out {listed.file.name}", inputs, others)

    def set_options(self, **options: Any) -> None:
        inputs = replace(self.inputs, options=replace(self.inputs.options, **options))
        self._wait(f"Changed the option “{_in_words(options)}”", inputs, self.others)

    def use_built_prior(self, prior: Prior) -> None:
        """It takes the place of one that was built in the same way."""

        def is_earlier(file: File) -> bool:
            return isinstance(file.source, Prior) and file.source.sources == prior.sources

        others = [*self._but(is_earlier), ListedFile("prior", File(prior))]
        self._wait("Built a prior", without_files(self.inputs, is_earlier), others)

    def paste_edges(self, text: str) -> None:
        if text.strip():
            typed = ListedFile("prior", File(Pasted(PASTED, text.encode())))
            self._offer("Typed edges", [typed])
            return
        for listed in self.files:
            if listed.file.name == PASTED:
                self.remove(listed)

    def paste_genes(self, text: str) -> None:
        if names := text.replace(",", " ").replace(";", " ").split():
            self.add([Upload("pasted genes", "\n".join(names).encode())], "genes")

    def keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A view of the files, computed again only when they or the edits change."""
        state = (self.session.work, self.session.waiting)
        return self.session.latest.get(("data", key), state, compute)

    def _offer(self, description: str, files: Sequence[ListedFile]) -> None:
        """A file that is not in use gives way to a new one of its name."""
        names = {listed.file.name for listed in files}
        self._wait(description, self.inputs, [*self._but(lambda file: file.name in names), *files])

    def _revise(self, description: str, listed: ListedFile) -> None:
        others = self._but(lambda file: file.source is listed.file.source)
        self._wait(description, self.inputs, [*others, listed])

    def _but(self, is_renewed: Callable[[File], bool]) -> list[ListedFile]:
        """The other files. Those that were refused along with a renewed one are new again too."""
        errors = [other.error for other in self.others if is_renewed(other.file)]
        return [
            replace(other, error=None) if other.error in errors else other
            for other in self.others
            if not is_renewed(other.file)
        ]

    def _wait(self, description: str, inputs: Inputs, others: Sequence[ListedFile]) -> None:
        if earlier := self.session.waiting:
            description = f"{earlier.description}. {description}"
        self.session.waiting = Change(description, inputs, tuple(others))


def _same(source: Source, other: Source) -> bool:
    return isinstance(source, Upload | str) and source == other


def _in_words(options: dict[str, Any]) -> str:
    return ", ".join(options).replace("_", " ")
