# Play a batch of games for two to eight players, or work out the exact odds for two.
# A player is a persona's name, a persona file, or your own class as file.py:Name. A game from its rules, which is
# game=file.py:Name, has the bots random, mcts, mcts-<n>, weighted and optimal, and exact odds at any table.
#
#   farkle match p1=champs/target-5000.yaml p2=greedy seats=swap games=1000000
#   farkle match p1=custom custom.threshold=350 p2=optimal method=exact
#   farkle match rules.players=4 p1=risky p2=greedy p4=cautious seats=swap
#   farkle match rules=kcd p1_dice=[lucky,lucky,odd,odd,odd,weighted] seats=swap
#   farkle match -m p1=greedy,risky rules.target=2000,10000
#   farkle match game=gamma p1=stronk p2=normie
#   farkle match game=examples/caravan.py:Caravan game.players=4 p1=mcts-100 p2=random seats=swap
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
  - common/recorded
  - common/store
  - common/output

p1: conservative
p2: greedy
p3: null                  # p3 to p8 need rules.players or game.players; null repeats p2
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
games: null               # null: 100000, or fewer with an uncompiled class or mcts; rounded up to whole deals if seats swap
seats: fixed              # fixed: p1 starts; swap: each deal is played in every rotation of the seats
method: simulate          # simulate or exact
per_game: false           # also write games.csv, a row for each game
