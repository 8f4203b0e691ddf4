# Score a throw, or all throws: 923 of one to six dice.
#
#   farkle score dice=[1,1,1,5]
#   farkle score rules=zilch format=json
defaults:
  - _self_
  - rules: default
  - common/output

dice: null                # one to six faces; null scores every throw
endgame: true             # has no bearing on a score
