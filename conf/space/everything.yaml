# The card duel's settings and every card's stats, for any deck.
version: 1
extends: settings         # a shipped space to start from
deck:
  each: {attack: 1..5, health: 1..8, cost: 1..5, share: 1..4}
  # Rat: {cost: 1, share: [0, 2]}   # what is said of one card wins
