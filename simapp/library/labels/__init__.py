"""Verdicts: which pairs to ask about, who said what, and files of labels."""
