"""Runs llc and mirpass on generated programs, and compares. See docs/differential.md."""
