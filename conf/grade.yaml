# Grade a persona exactly: against a pool beside the ceiling, against optimal play and against its worst
# enemy, with its costliest habits. At target 10000 the first grade under new rules takes about 12
# seconds on two cores, or over a minute under a farkle penalty, and later ones a few seconds.
# For three to eight Farkle players, and under rules.piggyback, it is simulated beside a strong persona.
#
#   farkle grade persona=champs/target-5000.yaml rules.target=5000
#   farkle grade persona=greedy rules.players=4
#   farkle grade game=examples/pig_rules.py:Pig persona=hold20
defaults:
  - _self_
  - common/pool
  - pool: default
  - game: farkle
  - common/game
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/store
  - common/output

persona: custom           # a persona's name or file
habits: 6                 # how many of its costliest habits to list
games: null               # of a simulated grade, for each opponent; null: 20,000, or 1,000 with an uncompiled class
seed: 0                   # of those games' dice
