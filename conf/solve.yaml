# Solve the game: optimal play, or the best possible answer to one persona. Solutions are cached.
#
#   farkle solve rules=basic
#   farkle solve against=greedy rules.target=5000
defaults:
  - _self_
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/store
  - common/output

against: null             # a persona's name or file
