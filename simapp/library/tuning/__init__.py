"""Learning from verdicts: thresholds, fine-tuning and evaluation."""
