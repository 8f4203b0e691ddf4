version: 1
dice:
  Lucky die: 2
  odd: 1
  mine: {weights: [3, 1, 1, 1, 2, 1], count: 2}
