"""The sizes past which grncore refuses, before it takes the memory."""

from grncore.model.messages import InputError

MIN_SAMPLES = 3
FEW_SAMPLES = 30  # fewer can rank regulators by their known targets, but say little of new edges
MAX_SAMPLES = 50_000  # of a dense matrix: mutual information counts samples in 16 bits
MAX_VALUES = 650_000_000  # genes × samples, of a dense matrix
FEW_CELLS = 2000  # more, if most of their values are 0, are summed over in blocks
MAX_PAIRS = 64_000_000  # regulators × genes
_SPARSE = "Single cells have no such limit in a sparse .h5ad file."


def most_dense_samples(genes: int) -> int:
    return min(MAX_SAMPLES, MAX_VALUES // max(genes, 1))


def check_expression_size(genes: int, samples: int) -> None:
    """For a dense matrix."""
    if samples > MAX_SAMPLES:
        raise InputError(
            f"There are {samples:,} samples and the limit is {MAX_SAMPLES:,}. {_SPARSE}"
        )
    if genes * samples > MAX_VALUES:
        raise InputError(
            f"{genes:,} genes × {samples:,} samples is past the limit of {MAX_VALUES:,} values. "
            f"Keep fewer genes or samples. {_SPARSE}"
        )


def check_network_size(regulators: int, genes: int, advice: str = "") -> None:
    if regulators * genes > MAX_PAIRS:
        raise InputError(
            f"{regulators:,} regulators × {genes:,} genes is past the limit of "
            f"{MAX_PAIRS:,} pairs. {advice}".strip()
        )
