"""Fine-tune the instance encoder on verdicts or labelled folders."""
