# The genes of the card duel's bot, or of your own game. game= makes it the default.
name: game
generations: 20
population: 32
games: 1000
genes: {}                 # genome.genes.hold=10..30 replaces a gene's range
