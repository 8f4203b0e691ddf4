# Every number of the `expert` persona; docs/reference/personas.md explains each.
defaults:
  - override /algorithm@_global_.algorithm: cma
name: expert
code: evolve.evolution.genomes.expert:ExpertGenome
generations: 50
population: 32
games: 1000
genes:
  bank_at_1: {low: 0, high: 1000, step: 10}
  bank_at_2: {low: 0, high: 1000, step: 10}
  bank_at_3: {low: 0, high: 1000, step: 10}
  bank_at_4: {low: 0, high: 3000, step: 10}
  bank_at_5: {low: 0, high: 8000, step: 50}
  bank_at_6: {low: 0, high: 20000, step: 100}
  dice_worth_1: {low: 0, high: 500, step: 5}
  dice_worth_2: {low: 0, high: 500, step: 5}
  dice_worth_3: {low: 0, high: 500, step: 5}
  dice_worth_4: {low: 0, high: 500, step: 5}
  dice_worth_5: {low: 0, high: 750, step: 5}
  dice_worth_6: {low: 0, high: 1000, step: 5}
  behind: {low: 0, high: 150}
  ahead: {low: 0, high: 150}
  calm: {low: 500, high: 6000, step: 50}
  many_dice: {low: 0, high: 200, step: 5}
  edge: {low: -2000, high: 2000, step: 50}
  finisher_edge: {low: -2000, high: 2000, step: 50}
  last_turn: {low: -4, high: 8}
  closing: {low: 0, high: 1000, step: 50}
  margin: {low: -500, high: 1000, step: 50}
  take_at_1: {low: 0, high: 3000, step: 50, needs: piggyback}
  take_at_2: {low: 0, high: 2500, step: 50, needs: piggyback}
  take_at_3: {low: 0, high: 1500, step: 50, needs: piggyback}
  take_at_4: {low: 0, high: 1200, step: 50, needs: piggyback}
  take_at_5: {low: 0, high: 800, step: 50, needs: piggyback}
  take_at_6: {low: 0, high: 400, step: 50, needs: piggyback}
