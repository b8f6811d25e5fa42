"""Verdicts on pairs: the review queue, the team, files of labels, and calibrating thresholds from them."""
