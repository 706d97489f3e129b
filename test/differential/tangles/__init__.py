"""Small random functions that are mostly copies, for the coalescer. See docs/differential.md."""
