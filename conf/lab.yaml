# Watch, tune and compare personas in the browser. It works offline, and Ctrl-C stops it.
# With game=file.py:Name, you play, watch and playtest a game of your own instead.
# The game's settings below are only what each new browser tab starts with.
#
#   farkle lab
#   farkle lab port=8123 p1=champs/target-5000.yaml rules=house.yaml
#   farkle lab game=examples/pig_rules.py:Pig
defaults:
  - _self_
  - game: farkle
  - common/game
  - seated: null
  - rules: default
  - common/farkle
  - common/personas
  - common/dice
  - common/store
  - common/output

port: null                # null: 8080, or a free port if that one is taken
host: 127.0.0.1           # only this machine; 0.0.0.0 also lets in other devices that have the printed link
p1: custom
p2: greedy
p3: null                  # p3 to p8 need rules.players; null repeats p2
p4: null
p5: null
p6: null
p7: null
p8: null
p3_dice: null             # null repeats p2_dice
p4_dice: null
p5_dice: null
p6_dice: null
p7_dice: null
p8_dice: null
seats: fixed              # fixed: p1 starts; swap: each deal is played in every rotation of the seats
games: 100000             # in a batch
duel: alpha               # the card duel to step through: alpha, beta, gamma or a settings file
seed: null                # fixes the dice; null draws one and shows it
