# NSGA-II, for two or three objectives at once. A list in objective= makes it the default.
name: nsga2
crossover: 0.9            # chance for each pair of parents
crossover_eta: 15         # the higher, the nearer children stay to their parents
mutation_eta: 10          # the same, for a mutation
