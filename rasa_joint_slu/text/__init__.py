"""Text as the networks read it: pieces, their features, known values and tags."""
