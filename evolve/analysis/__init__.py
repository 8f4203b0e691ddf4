"""Results as DataFrames and plots, and exact grades."""
