"""A designer's own class as a `Game`."""
