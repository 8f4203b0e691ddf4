# Rank every legal move for a throw by its win share under optimal play.
#
#   farkle advise dice=[1,5,2,3,3,6] turn=300 me=4000 opponent=6500 seat=2
#   farkle advise rules=facebook dice=[1,5,2,3,3,6] me=-500 me_farkles=2 opponent=1200
defaults:
  - _self_
  - rules: default
  - common/output

dice: null                # the throw: one to six faces
turn: 0                   # points gathered in this turn before this throw
me: null                  # your banked score, which a penalty can make negative; null: as at the start of a game
opponent: null            # the opponent's; at or past the target, this is your last turn
me_farkles: 0             # your farkles in a row before this turn, under a rules.farkle_penalty
opponent_farkles: 0
me_opened: null           # whether you have banked before; null: only if penalties alone cannot explain your score
opponent_opened: null
seat: 1                   # 1 if you started the game, else 2
endgame: true             # has no bearing on optimal play
