# Farkle: the points that the second player starts with.
version: 1
head_start: 0..1000..50
