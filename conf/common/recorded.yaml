# @package _global_
seed: null                # fixes the result; null draws one and shows it
workers: null             # Ray workers; 0 stays in this process; null uses all cores, and Ray if the job is large
ray:
  address: null           # host:port of a Ray cluster to join
track: null               # log to MLflow; null means yes for a search, a sweep, compare, explain, playtest and review
resume: null              # the folder or id of an interrupted run or sweep, or latest
trust_code: false         # lets resume load the Python classes that the run names
