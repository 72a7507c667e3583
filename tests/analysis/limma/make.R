# Writes the values and limma's results that test_linear_model.py compares with: Rscript make.R
library(limma)
set.seed(1)
samples <- data.frame(
  sample = paste0("s", 1:16),
  group = factor(rep(c("a", "b"), 8)),
  donor = factor(rep(paste0("d", 1:8), each = 2)),
  genotype = factor(rep(c("wt", "mutant"), each = 8), c("wt", "mutant")),
  batch = factor(c("x", "x", "x", "y", "x", "y", "x", "z", "y", "z", "z", "z", "x", "y", "y", "z")),
  age = round(runif(16, 20, 70), 1),
  time = rep(c(0, 1, 4, 24), each = 4),
  partner = factor(c(rep(paste0("p", 1:5), each = 2), paste0("p", 6:11)))
)
values <- matrix(rnorm(30 * 16), 30) + matrix(rnorm(30 * 11), 30)[, samples$partner]
values <- round(values * sqrt(6 / rchisq(30, 6)), 3)
dimnames(values) <- list(paste0("r", 1:30), samples$sample)

tested <- function(name, formula, terms, ...) {
  fit <- eBayes(lmFit(values, model.matrix(formula, samples), ...))
  table <- topTable(fit, terms, Inf, sort.by = "none")
  effect <- if (length(terms) == 1) table$logFC else NA
  data.frame(design = name, effect = signif(effect, 7), p = signif(table$P.Value, 7))
}
results <- rbind(
  tested("groups", ~group, "groupb"),
  tested("pairs", ~ group + donor, "groupb"),
  tested("covariates", ~ group + batch + age, "groupb"),
  tested("interaction", ~ group * genotype, "groupb:genotypemutant"),
  tested("trend", ~ factor(time), 2:4),
  tested("partial pairs", ~group, "groupb", block = samples$partner, correlation = 0.4)
)
write.csv(samples, "samples.csv", row.names = FALSE, quote = FALSE)
write.csv(values, "values.csv", quote = FALSE)
write.csv(results, "results.csv", row.names = FALSE, quote = FALSE)
