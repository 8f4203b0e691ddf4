# As levels, with tighter tolerances and few draws at either level.
version: 1
extends: default
result:
  draw: {tolerance: 0.005}
also_fair:
  - {player: stronk, tolerance: 0.015, draws: 0.02}
