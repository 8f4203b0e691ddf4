# @package _global_
# A tiny study that tries an installation in seconds: farkle evolve -m +experiment=smoke
seed: 1
generations: 3
population: 8
games: 100
fresh_games: 2000
finalists: 4
rules:
  target: 1000
hydra:
  sweeper:
    params:
      rules.target: 1000,2000
