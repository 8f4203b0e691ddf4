# @package _global_
# The tutorial's study, five targets with three seeds each: farkle evolve -m +experiment=thesis
hydra:
  sweeper:
    params:
      rules.target: 1000,2000,5000,10000,20000
      seed: 1,2,3
