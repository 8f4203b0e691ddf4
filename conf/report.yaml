# Write one self-contained HTML page for a sweep or run. Beside it lie its figures (PDF, PNG and SVG), its tables
# (LaTeX) and CSVs.
#
#   farkle report
#   farkle report runs=[3f2a9c,outputs/evolve/<folder>] out=thesis/figures
defaults:
  - _self_
  - common/store
  - common/output

runs: null                # an id, a folder or latest, or a list of one command's; null: the latest sweep or search
out: null                 # a folder; null: `report` in the sweep's or run's own folder
overwrite: false          # replace files in `out`
extra_seconds: 120        # roughly the most work for the champions' transfer matrix and gene profiles; 0: neither
