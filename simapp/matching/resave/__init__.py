"""Decide whether two files of one framing differ only in how they were saved, and which was made from which."""
