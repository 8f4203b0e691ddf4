"""A compiler for the plain part of Python, which keeps Python's meaning or refuses.

It walks the syntax tree and writes LLVM code, in which every value is a few 64-bit words. Types are found on the way:
whatever is stored in a place widens the type of that place, and the walk is repeated until no type grows. Lists and
objects live in a small heap and are shared by reference, as in Python. Python's own functions and containers are
written in that same plain Python, in `library/`.
"""
