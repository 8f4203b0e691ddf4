# Evolve a persona against a pool of opponents, and log every generation to MLflow.
# genome=expert makes cma the default algorithm.
#
#   farkle evolve
#   farkle evolve -m rules.target=2000,5000,10000 seed=1,2,3
#   farkle evolve genome=expert grade=true
#   farkle evolve resume=latest
defaults:
  - _self_
  - common/search
  - common/pool
  - algorithm: ga
  - genome: classic
  - pool: default
  - rules: default
  - common/farkle
  - common/personas
  - common/recorded
  - common/store
  - common/output

generations: null         # null: the genome's own number
population: null          # null: the genome's own number
fitness: simulate         # simulate, or exact for win shares without noise
objective: mean           # mean: the weighted win share against the pool; worst: the lowest of them
games: null               # against each opponent in a generation's first round; null: the genome's own number
fresh_games: 200000       # against each opponent, for the champion's reported result
class_games: 0.005        # the share of these games that is played against a slow Python class
holdout: []               # opponents that are reported but never trained on
start: []                 # personas, files or folders that the search starts from
league: false             # past champions join the pool, each with weight 1
league_every: 5           # generations between two new members
league_size: 4            # the newest members that stay
widen: false              # if a gene does better past its bound, go on searching there
keep_best: 3              # strategies of each generation that are saved as persona files
grade: false              # also grade the champion against optimal play (see farkle grade)
