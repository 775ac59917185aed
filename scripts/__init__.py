"""The build's own steps. The Makefile runs them as modules."""
