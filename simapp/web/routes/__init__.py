"""JSON and pictures for the page. Files are named by id, and pictures by SHA-256."""
