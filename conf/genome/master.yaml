# The numbers of the `master` persona; docs/reference/personas.md explains each.
defaults:
  - override /algorithm@_global_.algorithm: cma
name: master
code: evolve.evolution.genomes.expert:MasterGenome
generations: 50
population: 24
games: 1000
fixed:                    # a turn that leaves 1, 2 or 6 dice is seldom still small
  early_1: 0
  early_2: 0
  early_6: 0
genes:
  bank_at_1: {low: 100, high: 600, step: 5}
  bank_at_2: {low: 100, high: 500, step: 5}
  bank_at_3: {low: 200, high: 700, step: 5}
  bank_at_4: {low: 500, high: 1500, step: 10}
  bank_at_5: {low: 1000, high: 4000, step: 50}
  bank_at_6: {low: 2000, high: 12000, step: 100}
  slope_1: {low: 10, high: 90}
  slope_2: {low: 10, high: 80}
  slope_3: {low: 10, high: 50}
  slope_4: {low: 5, high: 25}
  slope_5: {low: 5, high: 20}
  slope_6: {low: 2, high: 20}
  early_3: {low: 0, high: 150, step: 5}
  early_4: {low: 0, high: 150, step: 5}
  early_5: {low: 0, high: 150, step: 5}
  early_until: {low: 100, high: 700, step: 10}
  dice_worth_1: {low: 10, high: 400, step: 10}
  dice_worth_2: {low: 10, high: 400, step: 10}
  dice_worth_3: {low: 10, high: 400, step: 10}
  dice_worth_4: {low: 100, high: 600, step: 10}
  dice_worth_5: {low: 200, high: 900, step: 10}
  dice_worth_6: {low: 300, high: 1500, step: 10}
  behind: {low: 0, high: 120}
  ahead: {low: 0, high: 60}
  edge: {low: -500, high: 500, step: 10}
  finisher_edge: {low: -800, high: 200, step: 10}
  sprint: {low: 0, high: 400, step: 10}
  sprint_from: {low: 200, high: 1200, step: 10}
  closing: {low: 0, high: 900, step: 100}
  margin_1: {low: 0, high: 1000, step: 50}
  margin_2: {low: 0, high: 1000, step: 50}
  margin_3: {low: 0, high: 1000, step: 50}
  margin_4: {low: 0, high: 2000, step: 50}
  margin_5: {low: 0, high: 4000, step: 100}
  margin_6: {low: 0, high: 6000, step: 100}
  take_at_1: {low: 0, high: 3000, step: 50, needs: piggyback}
  take_at_2: {low: 0, high: 2500, step: 50, needs: piggyback}
  take_at_3: {low: 0, high: 1500, step: 50, needs: piggyback}
  take_at_4: {low: 0, high: 1200, step: 50, needs: piggyback}
  take_at_5: {low: 0, high: 800, step: 50, needs: piggyback}
  take_at_6: {low: 0, high: 400, step: 50, needs: piggyback}
