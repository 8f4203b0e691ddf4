# @package _global_
# Three algorithms on the same budget of games, with five seeds each: farkle evolve -m +experiment=algorithms
budget:
  games: 3000000
hydra:
  sweeper:
    params:
      algorithm: ga,cma,random
      seed: 1,2,3,4,5
