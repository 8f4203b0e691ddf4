# The genes of the card duel's bot, or of your own game: the weights of its features if it has any, and else its `genes`.
# game= makes it the default.
name: game
generations: 20
population: 32
games: null               # null: 1000, or fewer if a game from its rules or its bots are slow
genes: {}                 # genome.genes.hold=10..30 replaces a gene's range
