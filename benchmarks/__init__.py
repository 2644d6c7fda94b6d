"""Measurements of the product, each a command that rewrites its tables in docs/."""
