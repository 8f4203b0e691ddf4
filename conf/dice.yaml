# List the loaded dice that p1_dice=, p2_dice= and an inventory can name, with the chance of each face.
#
#   farkle dice
#   farkle dice dice_file=my-dice.yaml
defaults:
  - _self_
  - common/output

dice_file: null           # a file that adds dice of your own, with lines such as mine: [3, 1, 1, 1, 2, 1]
