"""Trains the model of names in src/prose, and measures it. See docs/text.md."""
