# A genetic algorithm over all free settings at once.
name: evolve
rounds: 60                # generations, unless there is a budget
elites: 4                 # carried over unchanged, and measured again
tournament: 3             # candidates that compete for each place as a parent
crossover: 0.6            # chance for each pair
mutation: 0.6             # chance for each child
sigma: 0.15               # of a mutation, as a share of the setting's range
