# Write a run's champion as a persona file, or a sweep's champions into a folder.
#
#   farkle export sweep=latest out=champs
#   farkle export run=latest generation=10 out=early.yaml
defaults:
  - _self_
  - common/store
  - common/output

run: null                 # a run's id (its start is enough), its folder, or latest
sweep: null               # the same, for a sweep; with neither, the latest run
generation: null          # the best of this generation (from 1) instead of the champion
rank: 1                   # with generation: 2 is its second best, and so on
out: null                 # a file for a run, a folder for a sweep; null: under outputs/champions
overwrite: false          # replace files that exist
register: null            # also add it to this model in MLflow's registry, to be played as models:/<name>/<version>
