"""Features and labels in, a head and its metrics out. All but `examples` and `metrics` runs in its own process."""
