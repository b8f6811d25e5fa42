"""Work out what a copy knows that its keeper lacks, and the XMP sidecar that carries it over. Nothing here writes."""
