"""Python's own functions and containers, in the Python that the compiler takes. Only `luck` also runs uncompiled."""
