# The three genes of the persona `custom`. `step` is a gene's precision, and `grid` its step in a grid search.
name: classic
code: evolve.evolution.genomes.classic:Classic
generations: 20
population: 32
games: 1000
fixed:
  lead_divisor: ${custom.lead_divisor}
genes:
  threshold: {low: 0, high: 1000, step: 1, grid: 50}
  lead_modifier: {low: -1000, high: 1000, step: 1, grid: 100}
  risk_dice: {low: 1, high: 6, step: 1, grid: 1}
