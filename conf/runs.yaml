# List past runs and sweeps, newest first.
#
#   farkle runs
#   farkle runs command=evolve limit=5 format=json
defaults:
  - _self_
  - common/store
  - common/output

command: null             # only those of this command
limit: 50                 # a sweep counts once; null lists all
