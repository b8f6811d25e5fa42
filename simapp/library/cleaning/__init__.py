"""Decide which files may go, move them to the trash, and bring them back or delete them."""
