"""The plain types that everything passes: examples, dialogues, contexts and frames."""
