# CMA-ES, which starts from your own rules and learns how far to step in each setting.
defaults:
  - /algorithm/cma@_here_
  - _self_
rounds: 60                # generations, unless there is a budget
start_sigma: 0.25         # the first step size, as a share of each setting's range
sigma: 0.25               # the same, when it starts again
