"""Run work: progress and cancelling, background jobs, locks between processes, thread pools and worker processes."""
