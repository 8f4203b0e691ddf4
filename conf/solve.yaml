# Solve the game: optimal play, or the best possible answer to one persona. Farkle's solutions are cached.
# game=file.py:Name solves a game from its rules, if it is for two, hides nothing and is small enough.
#
#   farkle solve rules=basic
#   farkle solve against=greedy rules.target=5000
#   farkle solve game=examples/pig_rules.py:Pig game.head_start=4
defaults:
  - _self_
  - game: farkle
  - common/game
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/store
  - common/output

against: null             # a persona's name or file
