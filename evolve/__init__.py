"""The experiments: settings, search, workers, tracking, reports, the command line and the lab."""
