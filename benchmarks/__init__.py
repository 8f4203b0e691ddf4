"""Measurements of speed and of what evolution finds. Run them on an otherwise idle machine."""
