version: 2
members:
  - persona-dice.yaml
  - {player: greedy, label: rich, dice: {lucky: 6}}
