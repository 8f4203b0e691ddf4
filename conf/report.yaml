# Write one self-contained HTML page for a sweep or run, with CSVs and figures (PNG and SVG) beside it.
#
#   farkle report
#   farkle report runs=[3f2a9c,outputs/evolve/<folder>] out=thesis/figures
defaults:
  - _self_
  - common/store
  - common/output

runs: latest              # the id or folder of a sweep or run, or a list of those of one command
out: null                 # a folder; null: `report` in the sweep's or run's own folder
overwrite: false          # replace files in `out`
