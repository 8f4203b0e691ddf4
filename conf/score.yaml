# Score a throw, or all throws: 923 of one to six dice.
#
#   farkle score dice=[1,1,1,5]
#   farkle score dice=[4,5] triple=[4,4,4] rules.add_to_triple=true
#   farkle score rules=zilch format=json
defaults:
  - _self_
  - rules: default
  - common/output

dice: null                # one to six faces; null scores every throw
triple: []                # under rules.add_to_triple: the dice that lie aside and may be added to, as in [4,4,4]
me: 0                     # under rules.landing=exact: your banked score ...
turn: 0                   # ... and this turn's points before the throw
endgame: true             # has no bearing on a score
