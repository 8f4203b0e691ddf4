version: 1
members:
  - greedy
  - persona-expert.yaml
  - {player: persona-custom.yaml, weight: 2, label: champion}
