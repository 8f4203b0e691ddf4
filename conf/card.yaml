# Print a persona's strategy card: all that a person needs to play like it.
#
#   farkle card persona=champs/target-5000.yaml
defaults:
  - _self_
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/store
  - common/output

persona: custom           # a persona's name or file
