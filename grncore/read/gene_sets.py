"""Gene sets in GMT format: on each line a name, a description, and the genes."""

from collections.abc import Mapping

from grncore.read.formats import format_of
from grncore.read.log import Log
from grncore.read.names import clean_name, number_repeats
from grncore.read.source import File
from grncore.read.text import as_utf8
from grncore.read.unpack import unpacked_bytes


def gene_set_text(file: File, log: Log) -> str:
    data = unpacked_bytes(file, log)
    format_of(data, log)
    return as_utf8(data, log).decode()


def read_gene_sets(file: File, log: Log) -> dict[str, list[str]]:
    """Each set's fields after its name. In a file the first is a description, if it has those."""
    if isinstance(file.source, Mapping):
        return {str(name): [*map(str, genes)] for name, genes in file.source.items()}
    lines = [line for line in gene_set_text(file, log).splitlines() if line.strip()]
    rows = [[clean_name(cell.strip('"')) for cell in line.split("\t")] for line in lines]
    rows = [row for row in rows if len(row) > 1 and not row[0].startswith("#")]
    if not rows:
        raise log.error(
            "This is not a GMT file, which has a line for each set: its name, a description and "
            "its genes, with tabs between them."
        )
    return dict(zip(number_repeats(row[0] for row in rows), (row[1:] for row in rows), strict=True))
