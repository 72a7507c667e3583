"""From genomes, annotations, motifs and peaks to a graded prior with its sites."""
