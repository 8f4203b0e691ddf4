# Self-play, for evolve: no opponent is given, and each round answers the equilibrium mix of the earlier ones.
name: self
members: []
self_play: true
