# Random search: the yardstick for the others.
name: random
