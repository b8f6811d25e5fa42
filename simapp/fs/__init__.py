"""The file system: walking folders, moving files, paths as people type them, and volumes."""
