# For a game from its rules: the genes of its own bot `evolved`, even if it has features too.
name: evolved
generations: 20
population: 32
games: null               # null: 1000, or fewer if the game or its bots are slow
genes: {}                 # genome.genes.hold=10..30 replaces a gene's range
