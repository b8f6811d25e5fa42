"""Pixels or words in, arrays out. The models run in a process of their own; `client` is the way to it."""
