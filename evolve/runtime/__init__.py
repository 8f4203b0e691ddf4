"""The machine: Ray, signals, ports and processes."""
