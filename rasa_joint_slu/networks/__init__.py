"""The networks, as functions from weights and a batch to scores.

They are built as plain graphs, each in a session of its own. That takes a fraction of the time
that tracing Keras layers does, cannot retrace, and frees its memory with the model.
Sequences are time-major: (tokens, batch, ...).
"""
