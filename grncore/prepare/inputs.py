"""The files and reading options that make a study."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from grncore.model import InputError
from grncore.model.messages import check_choice
from grncore.prepare.options import NAME_LISTS, Options
from grncore.read.source import File, as_file
from grncore.read.unpack import rereadable
from grncore.read.vocabulary import COLUMN_ROLES

_FILE_OPTIONS = tuple(
    entry.name for entry in fields(File) if entry.name not in ("source", "columns")
)
_STUDY_OPTIONS = {entry.name: entry.default for entry in fields(Options)}
_NUMBERS = {"header": int, "weight": float, "most_variable": int}
_SWITCHES = {e.name for e in (*fields(File), *fields(Options)) if e.type in (bool, bool | None)}
_ASSIGNMENT = re.compile(r"(?:(.+?):)??(\w+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Inputs:
    """Each role's files. Those of `SEVERAL` may have more than one."""

    expression: tuple[File, ...] = ()
    samples: tuple[File, ...] = ()
    regulators: tuple[File, ...] = ()
    prior: tuple[File, ...] = ()
    non_edges: tuple[File, ...] = ()
    known_regulators: tuple[File, ...] = ()
    non_regulators: tuple[File, ...] = ()
    gold: tuple[File, ...] = ()
    network: tuple[File, ...] = ()
    aliases: tuple[File, ...] = ()
    annotation: tuple[File, ...] = ()
    genes: tuple[File, ...] = ()
    background: tuple[File, ...] = ()
    options: Options = field(default_factory=Options)

    def files(self) -> Iterator[tuple[str, File]]:
        return ((role, file) for role in ROLES for file in getattr(self, role))

    def with_options(self, assignments: Sequence[str]) -> Self:
        """Apply the command line's reading options, each written [FILE:]NAME=VALUE."""
        inputs = self
        for assignment in assignments:
            if not (match := _ASSIGNMENT.fullmatch(assignment)):
                raise InputError(f"--read takes NAME=VALUE or FILE:NAME=VALUE, not {assignment!r}.")
            where, name, text = match.groups()
            check_choice("A reading option", name, (*_STUDY_OPTIONS, *_FILE_OPTIONS, *COLUMN_ROLES))
            value: Any = _parse(name, text)
            if name in _STUDY_OPTIONS:
                if name in NAME_LISTS:
                    value = (*getattr(inputs.options, name), value)
                inputs = replace(inputs, options=replace(inputs.options, **{name: value}))
            else:
                inputs = inputs._with_file_option(where, name, value)
        return inputs

    def _with_file_option(self, where: str | None, name: str, value: Any) -> Self:
        where = where or ("expression" if self.expression else "genes" if self.genes else "network")

        def is_meant(role: str, file: File) -> bool:
            return where.replace("-", "_") == role or where in (file.name, str(file.source))

        def changed(file: File) -> File:
            if name in COLUMN_ROLES:
                return replace(file, columns={**file.columns, name: value})
            if name == "skip_columns":
                return replace(file, skip_columns=(*file.skip_columns, value))
            return replace(file, **{name: value})

        if not any(is_meant(role, file) for role, file in self.files()):
            raise InputError(f"--read names {where!r}, which is not one of the files given.")
        roles: dict[str, Any] = {
            role: tuple(changed(f) if is_meant(role, f) else f for f in getattr(self, role))
            for role in ROLES
        }
        return replace(self, **roles)


ROLES = tuple(entry.name for entry in fields(Inputs) if entry.name != "options")
SEVERAL = ("expression", "prior", "aliases")
KEYWORDS = (*ROLES, *_STUDY_OPTIONS)


def _parse(name: str, text: str) -> Any:
    if name in _SWITCHES:
        check_choice(name, text.lower(), ("true", "false"))
        return text.lower() == "true"
    try:
        return _NUMBERS.get(name, str)(text)
    except ValueError:
        kind = "a whole number" if _NUMBERS[name] is int else "a number"
        raise InputError(f"{name} must be {kind}, not {text!r}.") from None


def make_inputs(**given: Any) -> Inputs:
    """From a source for each role (or a list, for some) and reading options."""
    for name in given:
        check_choice("A source or reading option", name, KEYWORDS)
    roles: dict[str, Any] = {}
    for role in ROLES:
        source = given.pop(role, None)
        several = role in SEVERAL and isinstance(source, list | tuple)
        if several and not any(isinstance(item, list | tuple) for item in source):
            roles[role] = tuple(rereadable(as_file(item)) for item in source)
        elif source is not None:
            roles[role] = (rereadable(as_file(source)),)
    return Inputs(**roles, options=Options(**given))
