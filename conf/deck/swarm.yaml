# Many cheap cards and one rare giant.
version: 1
cards:
  - {name: Ant, attack: 1, health: 2, cost: 1, share: 5}
  - {name: Wasp, attack: 3, health: 1, cost: 1, share: 4}
  - {name: Queen, attack: 4, health: 7, cost: 5, share: 1}
