"""Derives the E. coli example from PRECISE, as published in the pymodulon 0.2.1 wheel.

pip download pymodulon==0.2.1 --no-deps
python sample_data/make_ecoli.py pymodulon-0.2.1-py3-none-any.whl
"""

import re
import sys
import zipfile
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent / "ecoli"
# Regulators that the known network names by their protein or complex, or by an older name.
PROTEINS = {
    "H-NS": ["hns"],
    "HU": ["hupA", "hupB"],
    "IHF": ["ihfA", "ihfB"],
    "HipAB": ["hipB", "hipA"],
    "FlhDC": ["flhD", "flhC"],
    "NtrC": ["glnG"],
    "MatA": ["ecpR"],
}


def current_names(annotation: str, older: pd.Series) -> pd.Series:
    """The genome annotation's name for each b-number. Copies of a gene keep theirs as a suffix."""
    found = re.findall(r"\tID=gene-(b\d+);.*?;Name=([^;]+);", annotation)
    names = pd.Series(dict(found)).reindex(older.index).fillna(older)
    return names.where(~names.duplicated(keep=False), names + "_" + names.index)


def main(wheel_path: str) -> None:
    wheel = zipfile.ZipFile(wheel_path)

    def table(name: str) -> pd.DataFrame:
        return pd.read_csv(wheel.open(f"pymodulon/data/ecoli/{name}.csv"), index_col=0)

    expression = table("log_tpm")
    older = table("gene_table")["gene_name"].reindex(expression.index)
    names = current_names(wheel.read("pymodulon/data/ecoli/genome.gff3").decode(), older)
    genes_of = {old.lower(): [new] for old, new in zip(older, names, strict=True)}
    genes_of |= {name.lower(): [name] for name in names}
    genes_of |= {protein.lower(): genes for protein, genes in PROTEINS.items()}

    def genes(labels: list[str]) -> list[str]:
        """Metabolites, tRNAs and unmeasured genes give none."""
        return [gene for label in labels for gene in genes_of.get(label.lower(), [])]

    known = table("trn").reset_index()
    prior = pd.DataFrame(
        {
            "regulator": known["regulator"].str.split(";").map(genes),
            "target": known["gene_id"].map(names),
            "sign": known["effect"].map({"+": 1, "-": -1}).fillna(0).astype(int),
        }
    )
    signs = prior.explode("regulator").dropna().groupby(["regulator", "target"])["sign"]
    prior = (signs.min() + signs.max()).clip(-1, 1).reset_index()

    described = table("sample_table")
    deleted = described["Strain Description"].str.findall(r"\bdel_(\w+)").map(genes)
    samples = pd.DataFrame({"experiment": described["project"], "knockout": deleted.str.join(",")})

    renamed = (older != names) & ~older.duplicated(keep=False) & ~older.isin(names)
    aliases = [
        *zip(names, names.index, strict=True),
        *zip(names[renamed], older[renamed], strict=True),
    ]
    aliases += [(genes[0], protein) for protein, genes in PROTEINS.items()]

    FOLDER.mkdir(exist_ok=True)
    expression.set_axis(names).round(2).to_csv(
        FOLDER / "expression.tsv.gz",
        sep="\t",
        index_label="gene",
        float_format="%g",
        compression={"method": "gzip", "mtime": 0},
    )
    samples.to_csv(FOLDER / "samples.tsv", sep="\t", index_label="sample")
    prior.to_csv(FOLDER / "prior.tsv", sep="\t", index=False)
    alias_table = pd.DataFrame(sorted(aliases), columns=["gene", "alias"])
    alias_table.to_csv(FOLDER / "aliases.tsv", sep="\t", index=False)
    (FOLDER / "regulators.txt").write_text("\n".join(prior["regulator"].unique()) + "\n")
    (FOLDER / "LICENSE.txt").write_bytes(wheel.read("pymodulon-0.2.1.dist-info/LICENSE"))


if __name__ == "__main__":
    main(sys.argv[1])
