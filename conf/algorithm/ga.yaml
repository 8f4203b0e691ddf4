# A genetic algorithm: tournament selection, blend crossover and Gaussian mutation, with elites.
name: ga
elites: 2                 # carried over unchanged, and measured again
tournament: 3             # candidates that compete for each place as a parent
crossover: 0.9            # chance for each pair
mutation: 0.2             # chance for each child
sigma: 0.15               # of a mutation, as a share of the gene's range
