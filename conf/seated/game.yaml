# @package _global_
# The game's usual bot takes each seat that is not named. game= makes this the default.
p1: null
p2: null
