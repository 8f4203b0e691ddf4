# Print the rules in force in plain words, with the chance of a farkle for each number of dice.
#
#   farkle rules rules=playmonster
#   farkle rules rules=kcd rules.min_bank=300 out=house.yaml
#   farkle rules rules.dice=5 rules.melds.aaabb=750 rules.hot_dice=must_throw
defaults:
  - _self_
  - rules: default
  - common/output

endgame: true             # endgame sense: take a win on the spot, and never bank a losing last turn
out: null                 # also save them as a file that rules= loads
overwrite: false          # replace that file if it exists
