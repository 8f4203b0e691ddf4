# Tell one game throw by throw.
#
#   farkle play p1=greedy p2=optimal rules.target=2000
#   farkle play p1=conservative p2=greedy seats=swap seed=7 replay=1234
defaults:
  - _self_
  - rules: default
  - common/farkle
  - common/personas
  - common/store
  - common/output

p1: conservative
p2: greedy
seed: null                # fixes the dice; null draws one and shows it
replay: 1                 # tells this game of the match with the same settings and seed
seats: fixed              # as in that match; with swap, p2 starts the even games
games: null               # as in that match; optional
