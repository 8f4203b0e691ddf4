"""Reading users' files as data, and writing ours safely."""
