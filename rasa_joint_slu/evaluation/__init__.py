"""Replay test conversations through a Rasa model, score its parses, and report on them."""
