"""The figures. They take plain numbers and names, and know no game."""
