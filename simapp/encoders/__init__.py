"""The image and text encoders, which turn pixels or words into vectors. They run in a process that `client` calls."""
