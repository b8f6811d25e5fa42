"""Check incoming files, such as a camera's card, against the library, and import those that it lacks."""
