# Review logged games: what each move cost, luck and play, and a persona fitted to each player.
#
#   farkle review log=games.csv rules.target=5000
#   farkle review log=club.xlsx out=friends "styles=[champs]"
#
# A log has a row for each throw, in the order of play. Dice may be written 1 5 2, 152 or 1,5,2.
#
#   game,player,throw,keep,bank
#   1,North,1 5 2 3 3 6,1,no
#   1,North,2 2 2 4 6,2 2 2,yes
#   1,South,2 3 4 6 6 3,,
#
# Throws without their whole game have the columns turn, me and opponent in place of game, as in farkle advise,
# or at a larger table turn, scores and seat.
defaults:
  - _self_
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/recorded
  - common/store
  - common/output

log: null                 # a CSV, or a workbook (.xlsx, .xls or .ods); the number of players follows from it
encoding: cp1252          # of a CSV that is not Unicode: cp1252 in Western Europe and the Americas, cp1251, cp932, ...
p3_dice: null             # p1_dice to p8_dice are the players' in the order in which the log names them; null: as p2_dice
p4_dice: null
p5_dice: null
p6_dice: null
p7_dice: null
p8_dice: null
styles: []                # names, files or folders of personas to try on the same throws, beside the built-in ones
out: null                 # a folder for the fitted personas; null: personas in the run's folder
overwrite: false          # allows replacing files in it
worst: 5                  # how many of each player's worst moves to list
habits: 3                 # and how many of their costliest habits
games: null               # at a table of more than two, how often a move is played out; null: fewer for a longer log
