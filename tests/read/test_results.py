"""Tables of results, in the layouts that their tools write."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import grncore
from grncore.model import InputError
from grncore.read.source import File, Upload

GENES = pd.Index([f"G{number:02}" for number in range(60)])
Z = np.random.default_rng(0).permutation(np.linspace(-4, 4, 60))
P, FC = 2 * stats.norm.sf(np.abs(Z)), Z / 3
NOISE = np.random.default_rng(1).random((4, 60))
LIMMA = pd.DataFrame({"gene": GENES, "logFC": FC, "t": Z, "P.Value": P})
MIRRORED = LIMMA.assign(logFC=-FC, t=-Z)


def saved(table, name="results.csv", **how):
    return Upload(name, table.to_csv(**{"index": False} | how).encode())


def read(table, **how):
    return grncore.load(saved(table, **how)).contrasts


def titled(header, *columns):
    return pd.DataFrame(dict(enumerate(columns))).set_axis(header.split(","), axis=1)


def warnings_of(contrasts):
    return " ".join(notice.text for notice in contrasts.notices if notice.warning)


# Each with the statistic that it must give.
TOOLS = {
    "DESeq2's LRT, a little under 0": (
        Z,
        ",baseMean,log2FoldChange,lfcSE,stat,pvalue",
        9,
        FC,
        1,
        Z**2 - 0.1,
        P,
    ),
    "DESeq 1": (
        Z,
        "id,baseMean,baseMeanA,baseMeanB,foldChange,log2FoldChange,pval",
        9,
        8,
        7,
        2**FC,
        FC,
        P,
    ),
    "glmTreat": (Z, ",logFC,unshrunk.logFC,logCPM,PValue,FDR", FC, FC * 1.1, 5, P, P),
    "write.fit": (
        Z,
        ",A,Coef.(Intercept),Coef.gB,t.(Intercept),t.gB,p.value.(Intercept),p.value.gB,F,F.p.value",
        6,
        5,
        FC,
        30,
        Z,
        0,
        P,
        9,
        0,
    ),
    "MAST": (Z, "primerid,Pr(>Chisq),coef,ci.hi,ci.lo,fdr", P, FC, FC + 1, FC - 1, P),
    "NOISeq": (FC, ",a_mean,b_mean,M,D,prob,ranking", 5, 6, FC, 3, 1 - P, Z * 9),
    "NOISeqBIO": (Z, ",a_mean,b_mean,theta,prob,log2FC", 5, 6, Z, 1 - P, FC),
    "EBSeq": (FC, ",PPEE,PPDE,PostFC,RealFC,C1Mean,C2Mean", P, 1 - P, 2**FC, 2**FC, *NOISE[:2]),
    "presto": (
        Z,
        "feature,avgExpr,logFC,statistic,auc,pval,padj,pct_in,pct_out",
        1,
        FC,
        900 + Z,
        0.5,
        P,
        P,
        9,
        8,
    ),
    "scran": (Z, ",Top,p.value,FDR,summary.logFC,logFC.2,logFC.3", 1, P, P, FC, *NOISE[:2]),
    "scvi-tools": (
        FC,
        ",proba_de,bayes_factor,scale1,scale2,lfc_mean,lfc_std,lfc_min",
        *NOISE,
        FC,
        1,
        -3,
    ),
    "diffxpy": (Z, "gene,pval,qval,log2fc,mean,grad,coef_mle,coef_sd,ll", P, P, FC, 3, *NOISE),
    "Cuffdiff's opposite statistic": (Z, "gene,log2(fold_change),test_stat,p_value", FC, -Z, P),
    "Cell Ranger": (
        FC,
        "Feature ID,Cluster 1 Mean Counts,Cluster 1 Log2 fold change,Cluster 1 Adjusted p value",
        2,
        FC,
        P,
    ),
    "CLC": (
        Z,
        "Name,Max group mean,Log₂ fold change,Fold change,P-value,FDR p-value",
        3,
        FC,
        2**FC,
        P,
        P,
    ),
    "Perseus": (
        Z,
        "Gene names,-Log Student's T-test p-value A_B,Student's T-test Difference A_B",
        -np.log10(P),
        FC,
    ),
    "a volcano plot's": (Z, "gene,log2FC(KO/WT),-log10(pvalue)", FC, -np.log10(P)),
    "a logarithm called a fold change": (FC, "gene,foldChange,FDR", FC, P),
    "sizes and directions": (
        Z,
        "gene,FC,p-value,regulation",
        2 ** abs(FC),
        P,
        np.where(Z > 0, "up", "down"),
    ),
    "directions alone": (
        np.sign(Z),
        "gene,change",
        np.where(Z > 0, "Up-regulated", "Down-regulated"),
    ),
    "BGI": (Z, "Gene Symbol,log2 (KO / WT),Pvalue (KO / WT)", FC, P),
    "SCDE": (Z, ",lb,mle,ub,ce,Z,cZ", FC - 1, FC, FC + 1, FC, Z, Z),
    "three means": (Z, "gene,Conc,Conc_KO,Conc_WT,Fold,p.value", *[NOISE[0]] * 3, FC, P),
    "a group of genes": (Z, "gene,logFC,P-val,Group", FC, P, ["Coding", "Other"] * 30),
    "scanpy's initials": (Z, "0_n,0_s,0_p", Z, P),
    "one statistic": (Z, "geneid,treated_vs_control", Z),
    "a row for each gene's score": (Z, "gene,metric", Z),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_each_tool_s_table_is_one_contrast_with_the_right_signs(tool):
    expected, header, *columns = TOOLS[tool]
    contrasts = read(titled(header, GENES, *columns))
    assert contrasts.directed == (True,) and not warnings_of(contrasts)
    np.testing.assert_allclose(contrasts.statistic[:, 0], expected)


def test_galaxy_s_deseq2_has_no_header():
    table = titled("a,b,c,d,e,f,g", GENES, 50 + Z, FC, 1 / 3, Z, P, P)
    np.testing.assert_allclose(read(table, header=False).statistic[:, 0], Z)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("target_id,pval,qval,test_stat,rss,degrees_free", (P, P, Z**2 - 0.1, 1, 1)),
        (",AveExpr,F,P.Value,adj.P.Val", (5, Z**2, P, P)),
        ("gene,stat,pvalue", (Z**2 - 0.1, P)),
    ],
)
def test_a_test_with_no_fold_change_has_no_direction(header, columns):
    contrasts = read(titled(header, GENES, *columns))
    assert contrasts.directed == (False,) and "no direction" in warnings_of(contrasts)
    np.testing.assert_allclose(contrasts.statistic[:, 0], abs(Z))


@pytest.mark.parametrize("title", ["tissue", "cluster_id", "sample_2", "drug", "hours"])
def test_rows_of_different_contrasts_are_never_merged(title):
    long = pd.concat([LIMMA.assign(**{title: 2}), MIRRORED.assign(**{title: 8})])
    long["significant"] = np.where(long["t"] > 2, "yes", "no")
    np.testing.assert_allclose(read(long).to_frame()[["2", "8"]], np.c_[Z, -Z])
    crossed = read(pd.concat([long.assign(contrast="a"), long.assign(contrast="b")]))
    assert len(crossed.names) == 4 and np.allclose(abs(crossed.statistic.T), abs(Z))


def test_markers_that_share_no_gene_are_split_by_their_cluster():
    assert read(LIMMA.assign(cluster=np.repeat([0, 1], 30))).names == ("0", "1")


def test_repeated_genes_are_averaged_only_if_they_can_be_probes():
    with pytest.raises(InputError, match="lists each gene 2 times"):
        read(pd.concat([LIMMA, MIRRORED]))
    probes = read(pd.concat([LIMMA, LIMMA[:20].assign(t=Z[:20] * 3)]))
    np.testing.assert_allclose(probes.statistic[:, 0], np.r_[2 * Z[:20], Z[20:]])
    assert "Averaged the rows of 20 genes" in warnings_of(probes)


def test_mast_s_summary_is_read_by_its_fold_changes():
    header = "primerid,component,contrast,Pr(>Chisq),ci.hi,ci.lo,coef,z"
    parts = [titled(header, GENES, part, "stim", P, 1, 0, -FC, -Z) for part in "CDS"]
    parts.append(titled(header, GENES, "logFC", "stim", np.nan, 1, 0, FC, Z))
    np.testing.assert_allclose(read(pd.concat(parts)).to_frame()["stim"], Z)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("gene,log2FC_a,log2FC_b,log2FC_c", (GENES, FC, -FC, FC)),
        ("gene,a_vs_c,b_vs_c", (GENES, FC, -FC)),
        ("gene,logFC.a,logFC.b,logCPM,F,PValue", (GENES, FC, -FC, 5, 9, P)),
        ("gene,a,b,AveExpr,F,P.Value", (GENES, FC, -FC, 5, 9, P)),
        ("gene,logFC,FDR,gene,logFC,FDR", (GENES, FC, P, GENES[::-1], -FC[::-1], P[::-1])),
        ("0_names,0_logfoldchanges,0_pvals_adj,1_names,1_logfoldchanges,1_pvals_adj",
         (GENES, FC, P, GENES[::-1], -FC[::-1], P[::-1])),
    ],
)  # fmt: skip
def test_contrasts_side_by_side(header, columns):
    contrasts = read(titled(header, *columns))
    assert contrasts.genes == tuple(GENES)
    np.testing.assert_allclose(contrasts.statistic[:, :2], np.c_[FC, -FC])


def test_log_ratios_that_a_sample_table_lists_are_samples():
    table = titled("gene,log2FC_a,log2FC_b,log2FC_c", GENES, FC, -FC, NOISE[0])
    samples = pd.DataFrame({"sample": table.columns[1:], "treatment": list("xxy")})
    assert len(grncore.load(saved(table), samples=samples).dataset.samples) == 3


def test_a_workbook_has_a_contrast_on_each_sheet():
    with pd.ExcelWriter(data := io.BytesIO()) as book:
        LIMMA.to_excel(book, sheet_name="heat", index=False)
        MIRRORED.to_excel(book, sheet_name="cold", index=False)
    contrasts = grncore.load(Upload("all.xlsx", data.getvalue())).contrasts
    np.testing.assert_allclose(contrasts.to_frame()[["heat", "cold"]], np.c_[Z, -Z])


def test_unknown_columns_beside_p_values_are_asked_about():
    table = titled("id,gwas_p_north,gwas_p_south,gwas_p_east,early,late", GENES, *NOISE[:3], Z, -Z)
    with pytest.raises(InputError, match="early, late"):
        read(table)
    chosen = grncore.load(File(saved(table), columns={"score": "late"})).contrasts
    np.testing.assert_allclose(chosen.statistic[:, 0], -Z)


def test_missing_values_and_names_are_left_out_aloud():
    table = LIMMA.astype(object)
    table.loc[:9, "gene"], table.loc[10, ["logFC", "t", "P.Value"]] = "", "-nan"
    table.loc[11, "P.Value"] = "< 2.2e-16"
    contrasts = read(table)
    assert contrasts.genes == tuple(GENES[11:]) and contrasts.p[0, 0] == 2.2e-16
    assert "10 of 60 rows with no gene name" in warnings_of(contrasts)


def test_regulators_of_results_by_id_have_their_symbols(tmp_path):
    from grncore.knowledge.genes import catalogue

    symbols = ["TP53", "CDKN1A", "MDM2", "BAX", "MYC", "JUN"]
    ids = [f"ENSG00000{n}" for n in (141510, 124762, 135679, "087088", 136997, 177606)]
    assert (catalogue("human").identify(ids) == catalogue("human").identify(symbols)).all()
    table = LIMMA[:6].assign(gene=ids)
    study = grncore.load(saved(table), prior=[("TP53", name) for name in symbols[1:4]])
    effects = grncore.activities(study).effects
    assert effects[["regulator", "regulator_symbol"]].to_numpy().tolist() == [[ids[0], "TP53"]]
    grncore.save(study, tmp_path / "study.grncore")
    back = grncore.load(tmp_path / "study.grncore").contrasts
    assert (back.fingerprint, back.organism) == (study.contrasts.fingerprint, "human")


def test_results_beside_samples_are_read_on_request():
    table = saved(LIMMA.assign(**{f"s{number}": 8 + NOISE[number] for number in range(4)}))
    assert "set the reading option score to logFC" in warnings_of(grncore.load(table).dataset)
    chosen = grncore.load(File(table, columns={"score": "logFC"})).contrasts
    np.testing.assert_allclose(chosen.statistic[:, 0], Z)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("gene,wirkung,irrtum", (FC, NOISE[0])),
        ("gene,V1,V2,V3,V4,V5,V6", (50 + Z, FC, 1 + NOISE[0], Z, P, P**0.5)),
        ("gene,first,second,third,chance", (FC, Z, NOISE[0] - 0.5, P)),
        ("gene,wirkung,niveau,fehler,pvalue", (FC, 9 + NOISE[0], 1 + NOISE[1], P)),
    ],
)
def test_statistics_under_unknown_titles_are_not_taken_for_samples(header, columns):
    table = titled(header, GENES, *columns)
    with pytest.raises(InputError, match="seems to hold p-values"):
        read(table)
    title = next(title for title in table if table[title].equals(pd.Series(FC)))
    chosen = grncore.load(File(saved(table), columns={"score": title})).contrasts
    assert (np.sign(chosen.statistic[:, 0]) == np.sign(FC)).all()


def test_log_ratios_beside_their_reference_of_zeros_are_samples():
    table = titled("gene,start_of_it,early,late", GENES, 0, FC, Z + NOISE[0])
    assert grncore.load(saved(table)).contrasts is None


def test_a_row_of_totals_does_not_spoil_the_p_values():
    total = LIMMA.sum().to_frame().T.assign(gene="Total")
    contrasts = read(pd.concat([LIMMA, total]))
    assert contrasts.genes == tuple(GENES)
    np.testing.assert_allclose(contrasts.p[:, 0], P)
