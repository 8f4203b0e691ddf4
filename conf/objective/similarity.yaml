# The score of Shalakin's articles, to compare results with theirs. It gives a 60/40 game about 0.97.
name: similarity
weights: {rounds: 1, result: 1, exhausted: 1}
degenerate: {unfinished: 0.05, draws: 0.5, one_seat: 0.95, rounds: 2}   # as in default, but for the verdict alone
