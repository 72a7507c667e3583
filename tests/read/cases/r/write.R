# Writes the R files in this folder, from made-up counts. Run it here with Rscript.
suppressMessages({library(Matrix); library(edgeR); library(DESeq2); library(SeuratObject)})
set.seed(1)
genes <- paste0("g", 1:30)
counts <- matrix(rpois(180, 2^(1:30 %% 9)), 30, dimnames = list(genes, paste0("s", 1:6)))
samples <- data.frame(diet = factor(rep(c("fat", "lean"), 3)), age = c(1:5, NA), row.names = colnames(counts))
about <- data.frame(symbol = toupper(genes), row.names = genes)
write.csv(counts, "counts.csv")
save_small <- function(object, name) saveRDS(object, paste0(name, ".rds"), compress = "xz")

saveRDS(counts, "matrix.rds", version = 2)
save_small(Matrix(counts, sparse = TRUE), "sparse")
save_small(as.data.frame(counts), "data_frame")
save_small(tibble::as_tibble(counts, rownames = "gene"), "tibble")
save_small(DGEList(counts, samples = samples, genes = about), "DGEList")
save_small(ExpressionSet(counts, AnnotatedDataFrame(samples), AnnotatedDataFrame(about)), "ExpressionSet")
experiment <- SummarizedExperiment(list(logs = log2(counts + 1), counts = counts), colData = samples, rowData = about)
save_small(experiment, "SummarizedExperiment")
ranges <- GRanges("chr1", IRanges(1:30 * 100, width = 50), symbol = about$symbol)
dds <- DESeqDataSetFromMatrix(counts, samples, ~diet, rowRanges = setNames(ranges, genes))
save_small(dds, "DESeqDataSet")
save_small(results(DESeq(dds, fitType = "mean", quiet = TRUE)), "DESeqResults")
write.csv(readRDS("DESeqResults.rds"), "DESeqResults.csv")

cells <- CreateSeuratObject(counts, meta.data = samples)
umap <- matrix(1:12 / 2, 6, dimnames = list(colnames(counts), c("UMAP_1", "UMAP_2")))
cells[["umap"]] <- CreateDimReducObject(umap, key = "UMAP_", assay = "RNA")
save_small(cells, "Seurat")

# Seurat 5 keeps unnamed layers, and tables of which features and cells each one has. This builds
# its class as SeuratObject 5 defines it, with the layer split in two as merging leaves it.
setClass("LogMap", contains = "matrix")
setClass("Assay5", representation(layers = "list", cells = "LogMap", features = "LogMap", meta.data = "data.frame"))
layers <- list(counts.a = c(1, 3, 5), counts.b = c(2, 4, 6))
attr(cells, "assays") <- list(RNA = new("Assay5",
  layers = lapply(layers, function(own) Matrix(unname(counts[, own]), sparse = TRUE)),
  cells = new("LogMap", sapply(layers, function(own) setNames(1:6 %in% own, colnames(counts)))),
  features = new("LogMap", matrix(TRUE, 30, 2, dimnames = list(genes, names(layers)))),
  meta.data = data.frame(row.names = 1:30)
))
save_small(cells, "Seurat5")

prior <- data.frame(tf = "g1", target = c("g2", "g3"), mor = c(1, -1))
run_me <- function() stop("this was run")
save(counts, samples, prior, run_me, file = "workspace.RData")
save_small(genes[1:3], "regulators")
save_small(lm(age ~ diet, samples)$call, "call")
# A few bytes that stand for two thousand million numbers.
save_small(1:2e9, "huge")
