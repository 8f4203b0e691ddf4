# CMA-ES, which learns how far to step in each gene.
name: cma
sigma: 0.15               # the first step size, as a share of each gene's range
start_sigma: 0.05         # the same, when it starts from persona files
separable: true           # false also learns how genes act together, but far more slowly
restart: 0.015            # when the typical step has shrunk to this, or to half of sigma if less, it starts again with sigma
