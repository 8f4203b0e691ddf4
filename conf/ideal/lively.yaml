# The default ideal, in which skill pays and the lead changes hands.
version: 1
extends: default
skill:                    # the stronger bot's win share over both seats
  - {strong: stronk, weak: normie, at_least: 0.65}
  - {strong: normie, weak: idiot, at_least: 0.65}
lead_changes: {at_least: 1}     # in an average game
comeback: {at_least: 40%}       # games whose winner was behind at some time
