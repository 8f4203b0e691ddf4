# Play everyone in a pool against everyone, over all seats. Three to eight sit at mixed tables, on a balanced schedule.
# It also gives the equilibrium, a mix of players against which nobody gains, and any cycles.
#
#   farkle tournament pool.add=[champs]
#   farkle tournament -m method=exact rules.target=1000,2000,5000,10000,20000
#   farkle tournament rules.players=4 pool=all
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

games: null               # in which each pair meets; null: 100000, or 1000 with an uncompiled class
method: simulate          # simulate or exact
