# Compare players against the same pool, on the same dice, and say which differences are real.
# Swept over rules.target with a folder of champions, it gives the transfer matrix.
#
#   farkle compare players=[a.yaml,b.yaml,greedy]
#   farkle compare -m players=[champs] rules.target=2000,5000,10000
defaults:
  - _self_
  - common/pool
  - pool: default
  - game: farkle
  - deck: null
  - common/game
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/recorded
  - common/store
  - common/output

players: []               # two or more names, files or folders; each plays the pool, and none plays another
method: auto              # exact, simulate, or auto: exact where the rules allow, unless you give games
games: null               # for each player against each opponent; null: 100000, or 1000 with an uncompiled class
