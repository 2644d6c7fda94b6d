"""Text as the models read it: tokens, known values, IOB tags and the pretrained encoder."""
