"""The sizes past which grncore refuses, before it takes the memory."""

from grncore.model.messages import InputError

MIN_SAMPLES = 3
MAX_SAMPLES = 50_000  # mutual information counts samples in 16 bits
MAX_VALUES = 650_000_000  # genes × samples
MAX_PAIRS = 64_000_000  # regulators × genes


def check_expression_size(genes: int, samples: int) -> None:
    if samples > MAX_SAMPLES:
        raise InputError(
            f"There are {samples:,} samples and the limit is {MAX_SAMPLES:,}. "
            "Subsample the cells or pool similar ones."
        )
    if genes * samples > MAX_VALUES:
        raise InputError(
            f"{genes:,} genes × {samples:,} samples is past the limit of {MAX_VALUES:,} values. "
            "Keep fewer genes or samples."
        )


def check_network_size(regulators: int, genes: int, advice: str = "") -> None:
    if regulators * genes > MAX_PAIRS:
        raise InputError(
            f"{regulators:,} regulators × {genes:,} genes is past the limit of "
            f"{MAX_PAIRS:,} pairs. {advice}".strip()
        )
