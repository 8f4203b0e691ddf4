# Let a ladder of bots play a game, and say how fair it is, how much of it is skill, how it runs and which choices matter.
# It opens with findings, flaws first, and writes a report with figures. A game of your own is game=file.py:Name.
#
#   farkle playtest game=examples/pig_rules.py:Pig
#   farkle playtest game=gamma budget.seconds=300
#   farkle playtest -m rules.target=2000,5000,10000
defaults:
  - _self_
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

ladder: []                # bots, weakest first, in place of the game's own; its random bot is always the lowest
budget:
  seconds: 45             # of play on one core, by count and not by the clock; four times as many halve an interval
exact: true               # work out shares and means exactly where the game and the bots allow
