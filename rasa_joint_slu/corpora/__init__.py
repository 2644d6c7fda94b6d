"""Convert IOB corpora to Rasa training data, without importing Rasa."""
