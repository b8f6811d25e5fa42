"""The HTTP API for other programs, under /api/v1. Unlike the page's own routes, it keeps its shape."""
