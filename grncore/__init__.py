"""Gene regulatory network inference with prior knowledge."""
