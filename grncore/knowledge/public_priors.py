"""Published networks that can serve as a prior by name."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from grncore.knowledge import prior_formats
from grncore.knowledge.download import Download, DownloadError
from grncore.knowledge.organisms import ORGANISMS
from grncore.model import InputError, Reference
from grncore.model.input_files import note_input
from grncore.resources import SAMPLE_DATA


@dataclass(frozen=True)
class PublicPrior:
    """`origin` is a file that ships with grncore, or one to download. People get it at `page`.

    Without a `release`, the version is the one that the file names, and the day of its download.
    """

    name: str
    title: str
    organism: str
    summary: str
    citation: str
    terms: str
    page: str
    origin: Path | Download
    parse: Callable[[bytes], prior_formats.Parsed]
    release: str | None = None

    @property
    def path(self) -> Path:
        """Where its file is, or will be once it is downloaded."""
        return self.origin if isinstance(self.origin, Path) else self.origin.path

    @property
    def is_on_disk(self) -> bool:
        """Whether it can be had without the internet."""
        return self.path.is_file()

    def serves(self, organism: str | None) -> bool:
        return organism in (self.organism, ORGANISMS[self.organism].relative or self.organism)

    def fetch(self) -> tuple[pd.DataFrame, Reference]:
        """The edges, and what to say of them. This downloads the file if it is not on disk."""
        note_input(self.path)
        if isinstance(self.origin, Path):
            return self.parse(self.origin.read_bytes())[0], self.reference(self.release)
        try:
            (edges, release), day = self.origin.get(self.parse)
        except DownloadError as error:
            get = "Get" if error.lasting else "Try again later, or get"
            file = f"the file {self.path.stem}" if self.origin.query else "the file"
            raise InputError(
                f"{self.title} could not be downloaded: {error}. {get} {file} from {self.page} "
                "with your browser, and give that file as the prior.",
                self.name,
            ) from error
        return edges, self.reference(release or self.release, f"downloaded on {day}")

    def reference(self, *version: str | None) -> Reference:
        return Reference(self.title, ", ".join(filter(None, version)), self.citation, self.terms)


_COLLECTRI = "https://zenodo.org/records/8192729/files/CollecTRI_regulons.csv?download=1"
_COLLECTRI_SHA256 = "4473c9189dd53dacc80297709ad1452dda1086a1cc2185f9a56146c261668701"
_DOROTHEA = (
    "https://omnipathdb.org/interactions/?genesymbols=1&datasets=dorothea&dorothea_levels=A,B,C"
    "&fields=dorothea_level&license=academic"
)
_REGULONDB_TERMS = (
    "RegulonDB is free for academic and non-commercial use. It may not be changed, or built into "
    "another database, without written consent from CCG-UNAM."
)


def _trrust(name: str, title: str, organism: str, lines: int) -> PublicPrior:
    file = f"trrust_rawdata.{organism}.tsv"
    url = f"https://www.grnpedia.org/trrust/data/{file}"
    return PublicPrior(
        name,
        title,
        organism,
        "Small: each edge was read in a paper by a curator.",
        "Han et al. 2018, Nucleic Acids Research 46:D380",
        "Creative Commons Attribution-ShareAlike 4.0.",
        url,
        Download(url, file, lines),
        prior_formats.trrust,
        "version 2",
    )


PUBLIC_PRIORS = {
    prior.name: prior
    for prior in (
        PublicPrior(
            "collectri",
            "CollecTRI",
            "human",
            "Signed edges from the literature, gathered from 12 resources. The usual first choice.",
            "Müller-Dott et al. 2023, Nucleic Acids Research 51:10934",
            "Freely available. Each of the resources in it keeps its own licence, which may "
            "limit commercial use.",
            _COLLECTRI,
            Download(_COLLECTRI, "CollecTRI_regulons.csv", 43_176, _COLLECTRI_SHA256),
            prior_formats.collectri,
            "version 2.0",
        ),
        PublicPrior(
            "dorothea",
            "DoRothEA",
            "human",
            "Literature, ChIP-seq, motifs and co-expression: confidence levels A to C.",
            "Garcia-Alonso et al. 2019, Genome Research 29:1363",
            "This is OmniPath's selection for academic use. Each of the resources in it keeps "
            "its own licence.",
            _DOROTHEA,
            Download(_DOROTHEA, "dorothea_ABC.tsv", 25_000),
            prior_formats.dorothea,
            "levels A to C from OmniPath",
        ),
        _trrust("trrust", "TRRUST", "human", 9396),
        _trrust("trrust-mouse", "TRRUST mouse", "mouse", 7000),
        PublicPrior(
            "yeast-motifs",
            "Yeast motifs",
            "yeast",
            "Graded matches of JASPAR's motifs in every promoter, with their sites. Not curated.",
            "JASPAR 2026 CORE, and the Saccharomyces Genome Database",
            "Both are under Creative Commons Attribution 4.0.",
            "https://jaspar.elixir.no",
            Path(__file__).parents[1] / "sequence" / "data" / "yeast_motifs.parquet",
            prior_formats.built,
            "built from the S288C genome",
        ),
        PublicPrior(
            "precise",
            "PRECISE network",
            "ecoli",
            "Regulators and sigma factors, largely from RegulonDB, as they were known in 2019.",
            "Sastry et al. 2019, Nature Communications 10:5536, largely from RegulonDB: "
            "Santos-Zavaleta et al. 2019, Nucleic Acids Research 47:D212",
            f"Published under the MIT licence. {_REGULONDB_TERMS}",
            "https://github.com/SBRG/pymodulon",
            SAMPLE_DATA / "ecoli" / "prior.tsv",
            prior_formats.shipped,
            "from pymodulon 0.2.1",
        ),
        PublicPrior(
            "regulondb",
            "RegulonDB",
            "ecoli",
            "The current curated network (its file NetworkRegulatorGene), at three confidences.",
            "Salgado et al. 2024, Nucleic Acids Research 52:D255",
            _REGULONDB_TERMS,
            "https://regulondb.ccg.unam.mx/datasets",
            Download(
                "https://regulondb.ccg.unam.mx/graphql",
                "NetworkRegulatorGene.json",
                query='{ getDataOfFile(fileName: "NetworkRegulatorGene") { content rdbVersion } }',
            ),
            prior_formats.regulondb,
        ),
        PublicPrior(
            "subtiwiki",
            "SubtiWiki",
            "bsubtilis",
            "Curated regulators and sigma factors, as they were known in 2020.",
            "Zhu and Stülke 2018, Nucleic Acids Research, as used by Rychel et al. 2020, "
            "Nature Communications",
            "Published in pymodulon under the MIT licence. Credit SubtiWiki's curators.",
            "https://github.com/SBRG/pymodulon",
            SAMPLE_DATA / "bsubtilis" / "prior.tsv",
            prior_formats.shipped,
            "from pymodulon 0.2.1",
        ),
    )
}


def priors_for(organism: str | None) -> list[PublicPrior]:
    """Those that serve the organism. Of one database's networks, that is its own alone."""
    serving = [prior for prior in PUBLIC_PRIORS.values() if prior.serves(organism)]
    own = {prior.citation for prior in serving if prior.organism == organism}
    return [prior for prior in serving if prior.organism == organism or prior.citation not in own]


def named_prior(source: object) -> PublicPrior | None:
    """The public prior that a source names. A file of that name comes first."""
    if not isinstance(source, str) or source.lower() not in PUBLIC_PRIORS:
        return None
    return None if Path(source).is_file() else PUBLIC_PRIORS[source.lower()]


def shipped_prior(source: object) -> PublicPrior | None:
    """The public prior whose own file a source is, as in an example."""
    if not isinstance(source, Path):
        return None
    return next((prior for prior in PUBLIC_PRIORS.values() if prior.origin == source), None)
