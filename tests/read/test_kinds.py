"""What a file is, and what happens when it is given as something else."""

import gzip
import itertools

import numpy as np
import pandas as pd
import pytest

import grncore
from grncore.model import InputError
from grncore.prepare import load
from grncore.project.archive import Project, project_bytes
from grncore.read.kinds import KINDS, WANTED
from tests.read.helpers import EXPRESSION, refused, study, upload
from tests.read.test_expression_formats import RESULTS, salmon, ten_x
from tests.read.test_expression_layouts import EXPRESSION as LAYOUTS
from tests.read.test_expression_layouts import SAMPLE_TABLES
from tests.read.test_tables import workbook

FILES = {
    "sequence": ">chrI\nACGTACGTACGTNNNN\nACGT\n",
    "annotation": "chr1\tSGD\tgene\t10\t900\t.\t+\t.\tID=lexA\n",
    "motifs": ">MA0001.1 lexA\nA [ 1 2 ]\nC [ 0 1 ]\nG [ 5 0 ]\nT [ 0 3 ]\n",
    "peaks": "chr1\t100\t300\tpeak_1\t13\t.\t9.8\t17.2\t13.1\t68\n",
    "results": pd.DataFrame(RESULTS["limma"]).rename("g{}".format).to_csv(),
    "edges": "TF,target\nlexA,recA\n",
    "sample table": "sample,diet\ns1,a\ns2,b\n",
    "gene list": "lexA\nrecA\n",
    "aliases": "lexA\tb4043\nrecA\tb2699\n",
    "gene sets": "SOS\tDNA repair\tlexA\trecA\tsulA\tuvrA\nheat\tna\tdnaK\n",
    "matrix": EXPRESSION,
}


@pytest.mark.parametrize("kind", FILES)
def test_a_file_is_known_by_its_content_alone(kind):
    for content in (FILES[kind], gzip.compress(FILES[kind].encode())):
        assert grncore.identify(upload(content)).kind == kind


def test_the_layouts_that_are_read_are_known_too():
    matrices = [upload(text) for _, text in LAYOUTS.values()] + [upload(salmon("S1"))]
    matrices += [upload(content, name) for name, content in ten_x().items()]
    assert {grncore.identify(file).kind for file in matrices} == {"matrix"}
    tables = [upload(text) for text in SAMPLE_TABLES.values()]
    assert {grncore.identify(file).kind for file in tables[:3]} == {"sample table"}
    assert grncore.identify(upload("MYC\t4609\tCD38\t952\nMYC\t4609\tJUN\t3725\n")).kind == "edges"
    assert grncore.identify(upload(project_bytes(Project(study())))).kind == "project"
    assert grncore.identify(upload(workbook(a=[["TF", "target"], ["a", "b"]]))).role == "prior"
    with refused("This is a PDF"):
        grncore.identify(upload("%PDF-1.7\n"))


def test_only_the_start_of_a_file_is_read():
    rows = "".join(f"g{n}\t{n}\t{n * 7 % 1013}\t{n * 3 % 877}\n" for n in range(90_000))
    cut_short = gzip.compress(f"gene\ta\tb\tc\n{rows}".encode(), 1)[:-100]
    assert grncore.identify(upload(cut_short)).kind == "matrix"
    with refused("damaged or cut short"):
        load(upload(cut_short))


def made_up_files(random):
    """One study's files in random forms. Nothing in the matrix shows where its genes are."""
    genes = [f"g{n}" for n in range(random.integers(8, 30))]
    samples = [f"s{n}" for n in range(random.integers(6, 40))]
    values = random.normal(size=(len(genes), len(samples))).round(2)
    pairs = [(regulator, target) for regulator in genes[:3] for target in genes[3:7]]
    scores = random.normal(size=len(genes))

    def text(columns, header=True):
        return pd.DataFrame(columns).to_csv(
            sep=random.choice(["\t", ","]), index=False, header=header
        )

    label = random.choice(["condition", "diet", "knockout"])
    return FILES | {
        "matrix": pd.DataFrame(values, genes, samples).to_csv(
            index_label=random.choice(["", "id"])
        ),
        "sample table": text(
            {
                random.choice(["sample", "id"]): samples,
                label: random.choice(genes[:2], len(samples)),
            }
        ),
        "edges": text(pd.DataFrame(pairs, columns=["TF", "target"]), header=random.random() < 0.5),
        "gene list": "\n".join(genes[:3]),
        "gene sets": "".join(
            "\t".join([name, "na", *genes[3 : random.integers(6, 9)]]) + "\n" for name in genes[:3]
        ),
        "aliases": text({"id": genes, "symbol": [f"{gene}A" for gene in genes]}),
        "results": text({"gene": genes, "logFC": scores, "t": 3 * scores, "P.Value": 0.5}),
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_file_in_another_s_role_is_refused_as_what_it_is(seed):
    files = made_up_files(np.random.default_rng(seed))
    own = {"expression": "matrix", "samples": "sample table", "prior": "edges", "gold": "edges"}
    right = {role: upload(files[kind], f"{role}.txt") for role, kind in own.items()}
    expected = load(**right).dataset
    listed = {
        "genes": upload("g3\ng4\n", "genes.txt"),
        "background": upload("\n".join(expected.genes), "background.txt"),
        "prior": right["prior"],
    }
    assert load(**listed).contrasts.genes == expected.genes
    for role, kind in itertools.product(sorted(WANTED), files):
        if kind in WANTED[role].kinds:
            continue
        others = listed if role in ("genes", "background") else right
        name = "wrong.gmt" if kind == "gene sets" else "wrong.txt"
        with pytest.raises(InputError) as refusal:
            load(**others | {role: upload(files[kind], name)})
        assert refusal.value.file == name, (role, kind)
        assert f"{KINDS[kind].title}, not " in str(refusal.value), (role, kind)
        assert KINDS[kind].advice in str(refusal.value)
    with refused("sets.txt: This looks like a file of gene sets, not expression"):
        load(
            **right
            | {"expression": upload("SOS\tna\tg1\tg2\tg3\nheat\tna\tg4\tg5\tg6\n", "sets.txt")}
        )
    # These can serve as a list of regulators, and then change nothing but the candidates.
    for kind in ("edges", "aliases"):
        found = load(**right, regulators=upload(files[kind])).dataset
        pd.testing.assert_frame_equal(found.to_frame(), expected.to_frame())
