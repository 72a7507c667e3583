"""Reads promoters that come as FASTA, and finds the gene in each header."""

import re

import numpy as np
import pandas as pd

from grncore.model.messages import counted
from grncore.read.log import Log
from grncore.read.source import File
from grncore.runtime import Run
from grncore.sequence.annotation import Annotation
from grncore.sequence.genome import encode, read_records
from grncore.sequence.territory import Territory, check_size, lay_out

MAX_PROMOTER = 100_000
# Where a header names its gene outright. The first pattern that most headers have is taken.
_ID_PATTERNS = (
    r"^(?:FP|EP)\d+ +(\S+?)(?:_\d+)?(?:\s|$)",  # EPD
    r"\b(?:gene_id|locus_tag)[:=]([^\s\];]+)",
    r"\bgene[:=]([^\s\];]+)",
    r"\b(ENS[A-Z]*G\d{11})",
    r"^(\S+?)_up_\d+_",  # UCSC's upstream files
    r"^[^\s_]+_[^\s_]+_(\S+) range=",  # UCSC's Table Browser
)
_SYMBOL_PATTERNS = (r"\b(?:gene_symbol|gene_name|Symbols?)[:=] ?([^\s\],;|]+)", r"\[gene=([^\]]+)")
_EPD_RANGE = r"range +-?\d+ to +(-?\d+)"
_NO_NAME = r"[-+\d.]*|.*[:=].*"  # numbers, strands and places
_TRANSCRIPT = r"ENS[A-Z]*[TP]\d{11}.*|[NX][MR]_\d+.*"


def read_promoters(
    file: File, annotation: Annotation | None, log: Log, run: Run
) -> tuple[pd.DataFrame, Territory]:
    """The genes, and their promoters. An annotation turns transcripts' names into genes'."""
    headers, pieces = [], []
    for header, letters in read_records(file, log, run):
        if len(letters) > MAX_PROMOTER:
            raise log.error(
                f"{header[:40]} has {len(letters):,} bases, which is no promoter. If this is a "
                "genome, give it as that, with its annotation."
            )
        headers.append(header)
        pieces.append(encode(str(letters)))
    titles = pd.Series(headers, dtype=object)
    ids, symbols = _named_genes(titles)
    if annotation is None:
        genes = pd.DataFrame({"id": ids, "symbol": symbols, "aliases": ""})
        genes = genes.drop_duplicates("id").sort_values("id", ignore_index=True)
        gene = ids.map(pd.Series(genes.index, genes["id"]))
    else:
        genes, gene = annotation.genes, _annotated(ids, annotation, log)

    lengths = np.array([len(piece) for piece in pieces])
    regions = pd.DataFrame({"chromosome": ids, "start": 0, "end": lengths, "strand": 1})
    with log.blaming():
        check_size(regions)
    # Only EPD says where the gene starts. Any other promoter is taken to end there.
    downstream = pd.to_numeric(titles.str.extract(_EPD_RANGE)[0]).add(1).fillna(0).astype(int)
    links = pd.DataFrame({"gene": gene, "region": ids.index, "position": lengths - downstream})
    links = links.dropna().astype(int).assign(strand=1)
    share = 1 / links.groupby("gene")["gene"].transform("size").to_numpy()
    log.note(
        f"Read promoters of {counted(links['gene'].nunique(), 'gene')}. The gene of "
        f"{' '.join(headers[0].split())[:80]!r} is {ids[0]}."
    )
    return genes, lay_out(pieces, regions, links, len(genes), lambda link, _: share[link])


def _named_genes(headers: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each header's id and symbol: where it says so, or else its first fields that are names."""
    bare = headers.str.replace(r"\([-+.]\)", "", regex=True)
    fields = bare.str.split(r"\s*\|\s*|::|[\s;]+", regex=True, n=8, expand=True).fillna("")
    named = [fields[c] for c in fields if _names_genes(fields[c])]
    named.sort(key=lambda field: field.str.fullmatch(_TRANSCRIPT).mean() > 0.5)
    ids = _by_pattern(headers, _ID_PATTERNS, fields[0])
    if ids is None:
        ids = named[0] if named else fields[0]
    symbols = _by_pattern(headers, _SYMBOL_PATTERNS, ids)
    if symbols is None and headers.str.contains("|", regex=False).all():
        others = (f for f in named if not f.str.fullmatch(rf"{_TRANSCRIPT}|ENS.*").any())
        symbols = next((field for field in others if not field.equals(ids)), None)
    ids = ids.where(ids != "", fields[0])
    return ids, ids if symbols is None else symbols.where(symbols != "", ids)


def _names_genes(field: pd.Series) -> bool:
    names = field[~field.str.fullmatch(_NO_NAME)]
    is_chromosome = names.str.fullmatch(r"(?i)chr\w+|[XYIV]+|MT").all()
    return len(names) > len(field) / 2 and names.nunique() > len(names) / 10 and not is_chromosome


def _by_pattern(headers: pd.Series, patterns: tuple[str, ...], rest: pd.Series) -> pd.Series | None:
    for pattern in patterns:
        found = headers.str.extract(pattern)[0]
        if found.notna().mean() > 0.5:
            return found.where(found.notna(), rest)
    return None


def _annotated(names: pd.Series, annotation: Annotation, log: Log) -> pd.Series:
    """The row of the gene that each name, or transcript, belongs to."""

    def unversioned(name: str) -> str:
        return re.sub(r"^(?:rna-|transcript:)|(?<=\d{6})\.\d+$", "", name)

    genes, starts = annotation.genes, annotation.starts
    rows = dict(zip(map(unversioned, starts["transcript"]), starts["gene"], strict=True))
    for column in ("symbol", "id"):
        rows.update(zip(map(unversioned, genes[column]), genes.index, strict=True))
    found = names.map(unversioned).map(rows)
    if found.isna().all():
        raise log.error(f"The annotation has none of its genes, such as {names[0]}.")
    log.drop("promoter", names[found.isna()], "of a gene that the annotation lacks", of=len(names))
    return found
