"""Files to tables, and tables to values: one module for each role."""

from grncore.read.source import File, Source, Upload

__all__ = ["File", "Source", "Upload"]
