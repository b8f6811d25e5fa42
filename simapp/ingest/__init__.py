"""Check incoming files, such as a camera's card, against the library."""
