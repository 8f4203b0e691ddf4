version: 1
dice:
  mine: [3, 1, 1, 1, 2, 1]
  wild: {name: Wild die, weights: [1, 2, 2, 2, 2, 2], joker: true}
