# Print a persona's strategy card: all that a person needs to play like it, and how strong it is.
#
#   farkle card rules=kcd
#   farkle card persona=champs/target-5000.yaml out=card.pdf paper=letter
defaults:
  - _self_
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/store
  - common/output

persona: null             # a persona's name or file; null takes the strongest card for these rules and dice
out: null                 # also write the card to this PDF file, ready to print
paper: a4                 # or letter
overwrite: false          # replace that file if it exists
