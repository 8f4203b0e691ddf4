# Start the MLflow UI on this folder's store, on loopback. Ctrl-C stops it.
#
#   farkle ui
#   farkle ui port=5050
defaults:
  - _self_
  - common/store
  - common/output

port: null                # null: 5000, or a free port if that one is taken
