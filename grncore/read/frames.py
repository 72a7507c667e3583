"""A DataFrame or a Parquet file as a `Table`. Its numbers stay numbers."""

import numpy as np
import pandas as pd
import pyarrow as pa

from grncore.read.log import Log
from grncore.read.names import clean_name
from grncore.read.source import File
from grncore.read.table import Table, arrow_table
from grncore.read.unpack import check_bytes, check_cells, refusing_damage


def frame_table(frame: pd.DataFrame, file: File, log: Log) -> Table:
    if frame.empty:
        raise log.error("The table is empty.")
    header = None if isinstance(frame.columns, pd.RangeIndex) else list(frame.columns)
    columns = [column for _, column in frame.items()]
    numbered = frame.index.name is None and frame.index.dtype.kind in "iu"
    all_numbers = all(dtype.kind in "biuf" for dtype in frame.dtypes)
    if not numbered or (header and all_numbers and not isinstance(frame.index, pd.RangeIndex)):
        columns = [column for _, column in frame.index.to_frame().items()] + columns
        header = header and [name or "" for name in frame.index.names] + header
    body = arrow_table([_as_arrow(column) for column in columns])
    names = header and [clean_name(str(name)) for name in header]
    return Table(file, log, names, body, np.arange(1, len(frame) + 1))


def parquet_frame(data: bytes, log: Log) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    with refusing_damage(log, "Parquet file"):
        stored = ParquetFile(pa.BufferReader(data))
        about = stored.metadata
        check_cells(about.num_rows, about.num_columns, log)
        groups = map(about.row_group, range(about.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), log)
        return stored.read().to_pandas()


def _as_arrow(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True)
    return pa.array(column.astype("string"), pa.string(), from_pandas=True).fill_null("")
