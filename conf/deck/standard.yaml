# The standard deck. Both sides get it, shuffled separately. Copy this file and pass its path as deck=.
# A share is a proportion, scaled to deck_size; it is 1 if left out.
version: 1
cards:
  # weak
  - {name: Rat, attack: 1, health: 1, cost: 1, share: 2}
  - {name: Viper, attack: 4, health: 2, cost: 2, share: 2}
  # regular
  - {name: Wolf, attack: 3, health: 4, cost: 3, share: 2}
  - {name: Boar, attack: 2, health: 5, cost: 3, share: 2}
  # strong
  - {name: Bear, attack: 3, health: 5, cost: 4, share: 1}
  - {name: Mammoth, attack: 2, health: 8, cost: 5, share: 1}
