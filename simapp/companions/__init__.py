"""The files and facts around a picture on disk: companions, deliverables, collections and extended attributes."""
