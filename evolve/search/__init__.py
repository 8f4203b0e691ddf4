"""Ask/tell search over whole-number genes. It knows no game."""
