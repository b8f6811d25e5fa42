"""Keep the catalog in line with the disk: scan folders, compute embeddings, and keep the search indexes current."""
