"""The part of fine-tuning that needs torch. It runs in a worker process."""
