"""Pixels or words in, arrays out. torch runs in a process of its own; `client` is the way to it."""
