"""The games: rules, players, simulation and exact mathematics. No files, printing or frameworks."""
