# Tell one game throw by throw, or move by move.
#
#   farkle play p1=greedy p2=optimal rules.target=2000
#   farkle play rules.players=3 p1=risky p2=greedy p3=cautious
#   farkle play p1=conservative p2=greedy seats=swap seed=7 replay=1234
#   farkle play game=examples/connect_four.py:ConnectFour p1=mcts p2=random
defaults:
  - _self_
  - game: farkle
  - deck: null
  - common/game
  - seated: null
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/store
  - common/output

p1: conservative
p2: greedy
p3: null                  # p3 to p8 need rules.players; null repeats p2
p4: null
p5: null
p6: null
p7: null
p8: null
p3_dice: null             # p3_dice to p8_dice give one seat its own dice; null: as p2_dice
p4_dice: null
p5_dice: null
p6_dice: null
p7_dice: null
p8_dice: null
seed: null                # fixes the dice; null draws one and shows it
replay: 1                 # tells this game of the match with the same settings and seed
seats: fixed              # as in that match; with swap, p1 starts game 1, p2 game 2, and so on
games: null               # as in that match; optional
log: null                 # a CSV to save the game in, for farkle review; with games, it gets all of them
overwrite: false          # allows replacing that file
