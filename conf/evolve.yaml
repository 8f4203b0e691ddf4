# Evolve a persona against a pool of opponents, and log every generation to MLflow.
# genome=expert makes cma the default algorithm. pool=self needs no opponents, and a list in objective= finds a
# trade-off. genome=dice chooses the best set of loaded dice. game= evolves a bot for the card duel, or for a game of
# your own as file.py:Name. That finds the weights of its features, or with genome=evolved its own genes.
#
#   farkle evolve
#   farkle evolve -m rules.target=2000,5000,10000 seed=1,2,3
#   farkle evolve genome=expert grade=true
#   farkle evolve genome=expert pool=self
#   farkle evolve objective=[win_share,farkle_rate]
#   farkle evolve genome=dice inventory=my-dice.yaml rules=kcd pool.members=[greedy]
#   farkle evolve game=alpha-balanced pool.members=[normie]
#   farkle evolve resume=latest
defaults:
  - _self_
  - common/search
  - common/pool
  - algorithm: ga
  - genome: classic
  - pool: default
  - game: farkle
  - deck: null
  - common/game
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/recorded
  - common/store
  - common/output

generations: null         # null: the genome's own number, or 12 rounds of self-play
budget:
  games: null             # end the search and its final within this many games; generations and games adapt unless given.
                          # Measuring the champion afterwards is extra: fresh_games sets that
population: null          # null: the genome's own number
inventory: null           # for genome=dice: a file of the dice that you own, or {lucky:2,odd:3}; null: every die, six times
fitness: null             # simulate, or exact for win shares without noise; null: simulate, but exact for self-play if it can be
objective: mean           # mean: the weighted win share against the pool; worst: the lowest of them; or a list of two or
                          # three of win_share, worst, mean_turn, farkle_rate, turns, or of another game's metrics
games: null               # against each opponent in a generation's first round; null: the genome's own number
fresh_games: null         # against each opponent, for the reported results; null: 200000, or fewer in a game of your own
class_games: 0.005        # the share of these games that is played against a class that is not compiled
holdout: []               # opponents that are reported but never trained on
start: []                 # personas, files or folders that the search starts from
league: false             # past champions join the pool, each with weight 1
league_every: 5           # generations between two new members
league_size: 4            # the newest members that stay
self_play:
  every: null             # generations in a round of pool=self; null: half of the genome's own number
  tolerance: 0.001        # it stops when two answers in a row gain no more than this; 0.001 is 0.1 point
widen: null               # if a gene does better past its bound, go on searching there; null: wherever that can be done
firm_bounds: null         # not passed, as in [threshold.high]; null: the bounds that you gave, but none with widen=true
keep_best: 3              # strategies of each generation that are saved as persona files
grade: false              # also grade the champion against optimal play (see farkle grade)
