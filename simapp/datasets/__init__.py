"""Data sets: measure the search on labelled folders, and export the library as a manifest with vectors."""
