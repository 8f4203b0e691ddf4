# Rank every legal move for a throw by its win share under optimal play.
#
#   farkle advise dice=[1,5,2,3,3,6] turn=300 me=4000 opponent=6500 seat=2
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
turn: 0                   # points gathered in this turn before this throw
me: null                  # your banked score, which a penalty can make negative; null: as at the start of a game
opponent: null            # the opponent's; at or past the target, this is your last turn
me_farkles: 0             # your farkles in a row before this turn, under a rules.farkle_penalty
opponent_farkles: 0
me_opened: null           # whether you have banked before; null: only if penalties alone cannot explain your score
opponent_opened: null
seat: null                # 1 if you started the game, else 2; null: both, where that changes the move
