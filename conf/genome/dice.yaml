# The best set from `inventory`, each played as the answer to the pool. See docs/how-to/choose-your-dice.md.
defaults:
  - override /algorithm@_global_.algorithm: swap
name: dice
generations: 200
population: 64
shortlist: 64             # the sets with the best pace, whose win shares are estimated
leaders: 10               # the best of those, whose win shares are worked out exactly; more follow if it is close
