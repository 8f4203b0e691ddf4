# Random combinations: the yardstick for the others.
defaults:
  - /algorithm/random@_here_
  - _self_
rounds: 60                # unless there is a budget
