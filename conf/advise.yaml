# Rank every legal move for a throw by its win share: under optimal play for two, and at a larger
# table from playing each move out many times on the same dice.
#
#   farkle advise dice=[1,5,2,3,3,6] turn=300 me=4000 opponent=6500 seat=2
#   farkle advise dice=[1,5,2,3,3,6] scores=[4000,6500,0,2150] seat=4
#   farkle advise rules.piggyback=true turn=650 offer=2 scores=[4000,6500,2150] seat=3
#   farkle advise rules=facebook dice=[1,5,2,3,3,6] me=-500 me_farkles=2 opponent=1200
#   farkle advise rules=kcd p1_dice={weighted:4,devils-head:2} dice=[1,1,J] thrown=[weighted,weighted,devils-head]
defaults:
  - _self_
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/store
  - common/output

dice: null                # the throw: one to six faces, with J for a joker
thrown: null              # with loaded dice, the die that shows each face; null: the whole set, in its order
persona: null             # a persona file whose dice you play; a champion of genome=dice also brings its opponents
turn: 0                   # points gathered in this turn before this throw, or those on offer
triple: null              # under rules.add_to_triple, the like dice that lie aside, as in [2,2,2]
offer: null               # in place of dice, under rules.piggyback: the dice left by a bank that you could take over
me: null                  # your banked score, which a penalty can make negative; null: as at the start of a game
opponent: null            # the opponent's; at or past the target, this is your last turn
me_farkles: 0             # your farkles in a row before this turn, under a rules.farkle_penalty
opponent_farkles: 0
me_opened: null           # whether you have banked before; null: only if penalties alone cannot explain your score
opponent_opened: null
scores: null              # in place of me and opponent: every seat's score, from whoever started; it sets the players
farkles: null             # the same for the farkles in a row
opened: null              # and for whether each has banked before
seat: null                # yours, from 1 if you started the game; null: for two, both where that changes the move
method: auto              # exact, which is for two, or simulate; auto takes exact for two
played_by: null           # the persona that plays the games out in every seat; null: master or max-score, the stronger
games: null               # how often a move is played out at most; null: as often as about half a second allows
seed: 0                   # of those games' dice
p3_dice: null             # p2_dice to p8_dice are those of the players who follow you, in order; null: as p2_dice
p4_dice: null
p5_dice: null
p6_dice: null
p7_dice: null
p8_dice: null
