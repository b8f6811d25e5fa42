"""Look after the catalog: the doctor, backups, moved folders, and the demo library."""
