"""Query pictures, from a file, an upload or the library."""
