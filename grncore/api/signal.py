"""Whether data can support a network at all, asked before one is inferred."""

from grncore.methods.shared.signal import signal_notices
from grncore.model import Dataset, Notice
from grncore.runtime import Run


def early_signal_warnings(dataset: Dataset) -> tuple[Notice, ...]:
    """None for many cells, whose check is most of the work of their network and comes with it."""
    return () if dataset.many_cells else signal_notices(dataset, Run())
