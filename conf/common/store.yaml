# @package _global_
mlflow:
  uri: null               # null: MLFLOW_TRACKING_URI if set, else outputs/mlflow.db
  experiment: null        # null: MLFLOW_EXPERIMENT_NAME if set, else farkle-<command>
