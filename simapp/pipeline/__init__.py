"""The ordered stages that turn scanned files into everything that search and clean-up need."""
