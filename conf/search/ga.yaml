# The same as evolve, under the name that it has in algorithm=.
defaults:
  - evolve
  - _self_
name: ga
