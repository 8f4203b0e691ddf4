# The score of Shalakin's articles, to compare results with theirs. It gives a 60/40 game about 0.97.
name: similarity
weights: {rounds: 1, result: 1, exhausted: 1}
