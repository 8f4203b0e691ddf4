"""Head-to-head batches and tournaments."""
