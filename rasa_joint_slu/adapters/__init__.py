"""Rasa's objects as plain types, and back."""
