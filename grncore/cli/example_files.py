"""Copies an example's files to a folder."""

from grncore.cli.terminal import LOGGER, show
from grncore.examples import get_example
from grncore.model import InputError
from grncore.read.source import local_path
from grncore.write import write_file
from grncore.write.code import as_arguments


def copy_example(name: str, destination: str) -> None:
    example, folder = get_example(name), local_path(destination)
    copies = {folder / path.name: path.read_bytes() for path in sorted(example.folder.iterdir())}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, data in copies.items():
            if path.exists() and path.read_bytes() != data:
                raise InputError(
                    f"{path}: It is there already, and differs. Choose another folder."
                )
    except OSError as error:
        raise InputError(f"{folder}: It cannot be written to ({error.strerror}).") from error
    for path, data in copies.items():
        write_file(path, data)
        show(str(path))
    LOGGER.info(
        "In that folder, try: grncore infer %s --out network.tsv",
        " ".join(as_arguments(example.inputs)),
    )
