"""Files to values and back."""

from grncore.io.export import EDGE_FORMATS, TABLE_FORMATS, table_bytes, table_chunks
from grncore.io.inputs import Inputs, make_inputs
from grncore.io.lists import read_names
from grncore.io.prepare import Options
from grncore.io.source import File, Source, Upload
from grncore.io.study import load, load_inputs
from grncore.io.writing import write_file

__all__ = [
    "EDGE_FORMATS",
    "TABLE_FORMATS",
    "File",
    "Inputs",
    "Options",
    "Source",
    "Upload",
    "load",
    "load_inputs",
    "make_inputs",
    "read_names",
    "table_bytes",
    "table_chunks",
    "write_file",
]
