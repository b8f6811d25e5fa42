"""Plan a clean-up, move its files to the trash, and restore or delete them."""
