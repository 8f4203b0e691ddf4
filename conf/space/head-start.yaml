# Farkle: the points that the second player starts with. Below 0, the first player starts with them.
version: 1
head_start: -1000..1000..50
