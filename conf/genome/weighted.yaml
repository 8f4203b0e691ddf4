# For a game from its rules: a weight for each of its features, as the gene weight_<name>.
name: weighted
generations: 20
population: 32
games: null               # null: 1000, or fewer if the game or its bots are slow
genes: {}                 # genome.genes.weight_lead=-2..2..0.05 replaces a gene's range
