"""The experiments of both papers, on public corpora. `docs/papers.md` holds the results."""
