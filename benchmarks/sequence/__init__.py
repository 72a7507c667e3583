"""Priors built from sequence: their accuracy, and how quickly they are built."""
