"""Labelled folders outside the library, and measuring search quality on them."""
