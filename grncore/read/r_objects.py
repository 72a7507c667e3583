"""The objects in an .rds or .RData file. They are only parsed, so nothing in them is run."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from grncore.model import InputError, name_some
from grncore.model.limits import MAX_VALUES
from grncore.read.log import Log
from grncore.read.source import File
from grncore.read.unpack import refusing_damage

MAX_ITEMS = 10_000_000  # strings, items of lists, and numbers that a range such as 1:9 stands for
_VECTORS = ("LGL", "INT", "REAL", "STR")


class RValue:
    """A parsed object. `value["a"]` is its slot, attribute or member of that name, or NULL."""

    def __init__(self, node: Any = None) -> None:
        self.node = node and (node.referenced_object or node)
        self.type: str = self.node.info.type.name if node else "NILVALUE"

    def __bool__(self) -> bool:
        return self.type not in ("NILVALUE", "SYM")  # an empty slot holds a symbol

    def __getitem__(self, name: str) -> "RValue":
        return self.attributes.get(name) or self.members.get(name) or RValue()

    @cached_property
    def attributes(self) -> dict[str, "RValue"]:
        return RValue(self.node and self.node.attributes).members if self else {}

    @cached_property
    def members(self) -> dict[str, "RValue"]:
        """What a list or an environment holds. An item without a name goes by its number."""
        if self.type == "VEC":
            names = self.attributes.get("names", RValue()).texts() or [""] * len(self.node.value)
            items = enumerate(zip(names, self.node.value, strict=True), 1)
            return {name or str(number): RValue(item) for number, (name, item) in items}
        if self.type == "ENV":
            scope = self.node.value
            chains = [RValue(scope.frame), *RValue(scope.hash_table).members.values()]
            return {name: item for chain in chains for name, item in chain.members.items()}
        found, link = {}, self
        while link.type == "LIST":
            first, rest = link.node.value
            found[_text(RValue(link.node.tag).node.value) or ""] = RValue(first)
            link = RValue(rest)
        return found

    def texts(self) -> list[Any]:
        return [_text(item) for item in self.node.value] if self.type == "STR" else []

    def numbers(self) -> Any:
        """With NaN for NA."""
        if self["lengths"]:  # as rle() packs them
            lengths = self["lengths"].numbers()
            if lengths.sum(dtype=float) > MAX_VALUES:
                raise InputError(f"It is past the limit of {MAX_VALUES:,} values.")
            return self["values"].numbers().repeat(lengths)
        values = self.node.value
        return (
            values.astype(float).filled(np.nan) if np.ma.is_masked(values) else np.asarray(values)
        )

    def names(self, axis: int) -> list[str] | None:
        """The names of a matrix's rows (0) or columns (1)."""
        sides = list((self["dimnames"] or self["Dimnames"]).members.values())
        return sides[axis].texts() or None if sides else None

    def matrix(self) -> Any:
        """A dense or sparse matrix of numbers, or None for any other object."""
        from scipy import sparse

        if self["Dim"] and self["x"]:
            shape, values = tuple(self["Dim"].numbers()), self["x"].numbers()
            rows, columns, starts = (self[slot] for slot in "ijp")
            if rows and columns:
                return sparse.coo_array((values, (rows.numbers(), columns.numbers())), shape)
            if starts:
                layout = sparse.csc_array if rows else sparse.csr_array
                return layout((values, (rows or columns).numbers(), starts.numbers()), shape)
            return values.reshape(shape, order="F")
        if self.type in ("INT", "REAL", "LGL") and self["dim"] and len(self["dim"].numbers()) == 2:
            return self.numbers().reshape(self["dim"].numbers(), order="F")
        return None

    def frame(self) -> pd.DataFrame | None:
        """A data frame, a dense matrix or a vector, or None for any other object."""
        if self["row.names"] or self["nrows"]:
            names = (self["rownames"] or self["row.names"]).texts() or None
            return pd.DataFrame((self["listData"] or self).columns(), names)
        if self["dim"]:
            dense = isinstance(values := self.matrix(), np.ndarray)
            return pd.DataFrame(values, self.names(0), self.names(1)) if dense else None
        if self.type == "STR":
            return pd.DataFrame({0: self.texts()}).set_axis(pd.RangeIndex(1), axis=1)
        if self.type == "REAL" and self["names"]:
            return pd.DataFrame({"statistic": self.numbers()}, self["names"].texts())
        return None

    def columns(self) -> dict[str, Any]:
        """The members that are plain vectors, with factors as text."""
        vectors = ((name, own) for name, own in self.members.items() if own.type in _VECTORS)
        return {name: own._column() for name, own in vectors if not own["dim"]}

    def _column(self) -> Any:
        if levels := self["levels"].texts():
            codes = np.nan_to_num(self.numbers()).astype(int)
            return np.array([None, *levels], object)[codes]
        return np.array(self.texts(), object) if self.type == "STR" else self.numbers()


def _text(node: Any) -> str | None:
    from rdata.parser import CharFlags

    encoding = "latin_1" if node.info.gp & CharFlags.LATIN1 else "utf_8"
    return None if node.value is None else str(node.value.decode(encoding, "replace"))


def r_objects(data: bytes, file: File, log: Log) -> dict[str, RValue]:
    """The objects by name, and those in plain lists as `list$name`. `sheet` chooses one."""
    with refusing_damage(log, "R file"):
        top = _parse(data, log)
        objects = top.members if data.startswith(b"RDX") else {"": top}
        for name, value in list(objects.items()):
            if "MArrayLM" in value["class"].texts() and len(objects) == 1:
                raise log.error("This is a model of limma's. Save its topTable(n = Inf) instead.")
            if value.type == "VEC" and not (value["class"] or value["Dim"]):
                del objects[name]
                objects |= {f"{name}${own}".lstrip("$"): v for own, v in value.members.items()}
            elif value.type == "VEC" and value["table"]["row.names"]:  # one of edgeR's tests
                objects[name] = value["table"]
    if file.sheet is not None and file.sheet not in objects:
        only = name_some(objects, 10)
        raise log.error(f"It has no object {file.sheet!r}, only {only}.", option="sheet")
    return objects if file.sheet is None else {file.sheet: objects[file.sheet]}


def r_frames(objects: dict[str, RValue], log: Log) -> dict[str, pd.DataFrame]:
    """The tables among them: counts first, and then the largest."""
    with refusing_damage(log, "R file"):
        frames = {name: value.frame() for name, value in objects.items()}
    tables = [(name, frame) for name, frame in frames.items() if frame is not None and frame.size]
    if not tables:
        raise log.error("This R file holds no matrix, data frame or experiment.")
    return dict(sorted(tables, key=lambda item: ("count" not in item[0].lower(), -item[1].size)))


def _parse(data: bytes, log: Log) -> RValue:
    """The library sets no limits, so a few bytes could ask it for any amount of memory."""
    from rdata.parser import DEFAULT_ALTREP_MAP
    from rdata.parser._xdr import ParserXDR

    room = MAX_ITEMS

    def take(count: float) -> None:
        nonlocal room
        if (room := room - max(0, int(count))) < 0:
            raise log.error(f"It is past the limit of {MAX_ITEMS:,} names and items.")

    def expand_range(name: bytes) -> Any:
        def expand(state: Any) -> Any:
            take(state.value[0])
            return DEFAULT_ALTREP_MAP[name](state)

        return expand

    class LimitedParser(ParserXDR):
        def parse_int(self) -> int:  # five times as fast as the library's, for each string
            return int.from_bytes(self.file.read(4) or None, signed=True)  # type: ignore[arg-type]

        def _parse_vector_value(self, *references: Any) -> Any:
            take(length := self.parse_int())
            return [self.parse_R_object(*references) for _ in range(length)]

    ranges = {name: expand_range(name) for name in (b"compact_intseq", b"compact_realseq")}
    content = memoryview(data)[data.index(b"X\n\0") + 2 :]
    parser = LimitedParser(
        content, expand_altrep=True, altrep_constructor_dict={**DEFAULT_ALTREP_MAP, **ranges}
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            return RValue(parser.parse_all().object)
    except NotImplementedError as error:
        advice = "In R, save the matrix or the table alone."
        raise log.error(f"It holds an object that cannot be read ({error}). {advice}") from error
