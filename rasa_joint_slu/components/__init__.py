"""The graph nodes. Trained models name these modules, so they keep their paths."""
