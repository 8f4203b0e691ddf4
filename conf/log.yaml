# Log a run or sweep to MLflow from its folder: after the store has failed, or into another store.
#
#   farkle log run=latest
#   farkle log run=outputs/evolve/<folder> mlflow.uri=http://127.0.0.1:5000
defaults:
  - _self_
  - common/store
  - common/output

run: latest               # the id or folder of a run or sweep
