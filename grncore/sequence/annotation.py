"""Reads a genome's genes from GTF, GFF3 or a BED of start sites."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from grncore.read.log import Log
from grncore.read.source import File
from grncore.runtime import Run
from grncore.sequence.intervals import STRANDS, read_intervals
from grncore.sequence.streams import open_stream

_FIELDS = ["chromosome", "source", "type", "start", "end", "score", "strand", "phase", "attributes"]
_GFF_ROW = re.compile(rb"(?m)^(?:[^\t\n]*\t){3}\d+\t\d+\t[^\t\n]*\t[-+.?]\t[.012]\t")
_TYPES = {
    "gene": r"^(\w+_)?(pseudo)?gene$",
    "transcript": r"^(transcript|mRNA|lnc_?RNA)$",
    "CDS": r"^CDS$",
    "exon": r"^exon$",
}
# The attributes that hold each fact. The first that a row has is taken.
_ID = ("gene_id", "locus_tag", "ID", "Name")
_FACTS = {
    "symbol": ("gene_name", "symbol", "gene_symbol", "gene", "locus", "Name"),
    "description": ("description", "full_name", "product", "Note"),
    "aliases": ("Alias", "gene_synonym", "old_locus_tag"),
    "biotype": ("gene_biotype", "gene_type", "biotype", "locus_type"),
}
_MAIN_TRANSCRIPT = "Ensembl_canonical|MANE.Select|RefSeq.Select"
_NOT_ANNOTATION = "This is not an annotation: GTF or GFF3 (plain or gzipped), or a BED of starts."


@dataclass(frozen=True, eq=False)
class Annotation:
    """Positions count from 0, and a strand is 1, -1, or 0 where none is given.

    `genes` has id, symbol, description, aliases (with commas between), coding, chromosome, strand,
    start, end, and the position of the main transcript's start. `starts` has every start: gene (its
    row), transcript, chromosome, strand and position. `frames` has the chromosome, strand and
    position of start codons, and the length of each one's reading frame.
    """

    genes: pd.DataFrame
    starts: pd.DataFrame
    frames: pd.DataFrame


def read_annotation(file: File, log: Log, run: Run) -> Annotation:
    with open_stream(file, log, run) as stream:
        start = stream.peek()
    if start.startswith(b"##gff") or _GFF_ROW.search(start):
        return _from_features(_read_features(file, log, run), log)
    return _from_bed(file, log)


def read_genes(file: File, log: Log) -> pd.DataFrame:
    """Each gene's id (as `gene`), symbol, description, and aliases with commas between them."""
    genes = read_annotation(file, log, Run()).genes.rename(columns={"id": "gene"})
    return genes[["gene", "symbol", "description", "aliases"]]


def _from_bed(file: File, log: Log) -> Annotation:
    rows = read_intervals(file, log, _NOT_ANNOTATION)
    if rows["name"].isin(["", "."]).all():
        raise log.error("Its rows need the genes' names, in the fourth column.")
    if ((rows["strand"] == 0) & (rows["end"] - rows["start"] > 1)).any():
        raise log.error("Its rows need a strand, in the sixth column, to say where a gene starts.")
    pieces = rows[~rows["name"].isin(["", "."])].assign(transcript="", main=False)
    pieces = pieces.assign(key=pieces["name"], id=pieces["name"], symbol=pieces["name"])
    genes = _spans(pieces).assign(description="", aliases="", coding=True)
    return _annotation(genes, pieces, genes[:0])


def _read_features(file: File, log: Log, run: Run) -> dict[str, pa.Table]:
    """The rows of each type that matters. Exons count only in a file that has nothing better."""
    kept: dict[str, list[pa.RecordBatch]] = {kind: [] for kind in _TYPES}
    types = dict.fromkeys(("chromosome", "type", "strand", "attributes"), pa.string())
    types |= {"start": pa.int64(), "end": pa.int64()}
    reading = csv.ReadOptions(column_names=_FIELDS, block_size=1 << 22, use_threads=False)
    parsing = csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=_odd_row)
    converting = csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=[])
    with open_stream(file, log, run) as stream:
        while block := stream.read(1 << 24) + stream.readline():
            if not block.isascii():  # a description in another encoding must not stop the rest
                block = block.decode(errors="replace").encode()
            try:
                rows = csv.read_csv(pa.BufferReader(block), reading, parsing, converting)
            except pa.ArrowInvalid as error:
                raise log.error(f"{_NOT_ANNOTATION} ({str(error)[:120]})") from error
            rows = rows.filter(pc.invert(pc.starts_with(rows["chromosome"], "#")))
            for kind, pattern in _TYPES.items():
                if kind != "exon" or not (kept["gene"] or kept["transcript"]):
                    chosen = rows.filter(pc.match_substring_regex(rows["type"], pattern))
                    kept[kind] += [batch for batch in chosen.to_batches() if len(batch)]
    schema = pa.schema(types)
    return {kind: pa.Table.from_batches(batches, schema) for kind, batches in kept.items()}


def _odd_row(row: csv.InvalidRow) -> str:
    """Comments, and the sequences at the end of some GFF3 files, are no features."""
    return "error" if "\t" in row.text.strip() and not row.text.startswith("#") else "skip"


def _attribute(rows: pa.Table, names: tuple[str, ...]) -> pd.Series:
    """From `name "value";` as GTF has it, or `name=value;` as GFF3 does. Empty if there is none."""
    found = pa.chunked_array([pa.nulls(len(rows), pa.string())])
    for name in names:
        if found.null_count:
            pattern = f'(?:^|;) *{name}[ =] *"?(?P<value>[^";]+)'
            value = pc.struct_field(pc.extract_regex(rows["attributes"], pattern), "value")
            found = pc.coalesce(found, value)
    return pd.Series(pc.utf8_trim_whitespace(found.fill_null("")).to_numpy())


def _places(rows: pa.Table, **attributes: tuple[str, ...]) -> pd.DataFrame:
    table = rows.select(["chromosome", "type", "start", "end", "strand"]).to_pandas()
    table["start"] -= 1
    table["strand"] = table["strand"].map(STRANDS).fillna(0).astype(int)
    return table.assign(**{key: _attribute(rows, names) for key, names in attributes.items()})


def _from_features(features: dict[str, pa.Table], log: Log) -> Annotation:
    parts = (features[kind] for kind in ("transcript", "exon", "CDS"))
    rows = next((rows for rows in parts if len(rows)), features["transcript"])
    if len(features["gene"]):
        rows = features["transcript"]
        genes = _places(features["gene"], key=("ID", "gene_id"), id=_ID, **_FACTS)
        genes["key"] = genes["key"].where(genes["key"] != "", genes["id"])
        pieces = _places(rows, key=("Parent", "gene_id"), transcript=("transcript_id", "ID"))
    else:
        owner = ("gene_id", "geneID", "locus_tag", "Parent", "ID")
        pieces = _places(rows, key=owner, id=owner, transcript=("transcript_id", "ID"), **_FACTS)
        genes = _spans(pieces)
    pieces["main"] = pc.match_substring_regex(rows["attributes"], _MAIN_TRANSCRIPT).to_numpy()
    genes = genes[genes["id"] != ""]
    if genes.empty:
        raise log.error("It has no genes, transcripts or exons with an id.")
    genes = _tidied(genes)
    frames = _places(features["CDS"], key=("Parent", "transcript_id", "ID"))
    frames = _spans(frames[frames["key"] != ""]) if len(frames) else _open_frames(genes)
    return _annotation(genes, _spans(pieces, ["key", "transcript"]), frames)


def _tidied(genes: pd.DataFrame) -> pd.DataFrame:
    ids = genes["id"].str.replace(r"^[Gg]ene[:-]", "", regex=True).map(unquote)
    symbols = genes["symbol"].map(unquote)
    description = genes["description"].map(unquote).str.replace(r" ?\[Source:.*", "", regex=True)
    coding = genes["biotype"].str.fullmatch("|protein.coding(.gene)?|mRNA")
    coding &= ~genes["type"].str.contains("RNA_gene|pseudo|transposable")
    return genes.assign(
        id=ids, symbol=symbols.where(symbols != "", ids), description=description, coding=coding
    )


def _spans(rows: pd.DataFrame, keys: list[str] | None = None) -> pd.DataFrame:
    """One row for each key, from its first base to its last. Copies elsewhere are left out."""
    keys = keys or ["key"]
    groups = rows.groupby([*keys, "chromosome", "strand"], sort=False)
    spans = rows.assign(start=groups["start"].transform("min"), end=groups["end"].transform("max"))
    if "transcript" in keys:  # a row without a transcript's name is a start of its own
        return pd.concat([spans[rows["transcript"] != ""], rows[rows["transcript"] == ""]])
    return spans.drop_duplicates(keys)


def _open_frames(genes: pd.DataFrame) -> pd.DataFrame:
    """Genes whose lengths are nearly all multiples of three are reading frames."""
    whole = (genes["end"] - genes["start"]) % 3 == 0
    return genes[whole] if whole.mean() > 0.8 else genes[:0]


def _first_base(rows: pd.DataFrame) -> np.ndarray:
    return np.where(rows["strand"] < 0, rows["end"] - 1, rows["start"])


def _annotation(genes: pd.DataFrame, pieces: pd.DataFrame, frames: pd.DataFrame) -> Annotation:
    genes = genes.drop_duplicates("id").drop_duplicates("key").sort_values("id", ignore_index=True)
    bare = genes[~genes["key"].isin(pieces["key"])].assign(transcript="", main=True)
    pieces = pd.concat([table for table in (pieces, bare) if len(table)])
    starts = pieces.assign(
        gene=pd.Index(genes["key"]).get_indexer(pieces["key"]), position=_first_base(pieces)
    )
    starts = starts[starts["gene"] >= 0].drop_duplicates(["gene", "transcript", "position"])
    places = ["chromosome", "strand"]
    facts = ["id", "symbol", "description", "aliases", "coding", *places, "start", "end"]
    frames = frames.assign(position=_first_base(frames), length=frames["end"] - frames["start"])
    return Annotation(
        genes[facts].assign(position=_main_starts(genes, starts)),
        starts[["gene", "transcript", *places, "position"]].reset_index(drop=True),
        frames[[*places, "position", "length"]].reset_index(drop=True),
    )


def _main_starts(genes: pd.DataFrame, starts: pd.DataFrame) -> pd.Series:
    """That of the transcript marked as the main one, or else the middle one of a gene's starts."""
    home = genes.iloc[starts["gene"]][["chromosome", "strand"]].to_numpy()
    starts = starts[(starts[["chromosome", "strand"]].to_numpy() == home).all(axis=1)]
    starts = starts[starts["main"] == starts.groupby("gene")["main"].transform("max")]
    direction = np.where(starts["strand"] < 0, -1, 1)
    along = (starts["position"] * direction).groupby(starts["gene"].to_numpy())
    middle = along.quantile(0.5, interpolation="lower").abs().reindex(genes.index)
    return middle.fillna(pd.Series(_first_base(genes))).astype(int)
