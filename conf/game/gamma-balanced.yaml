# Rank 1 of: farkle balance game=gamma search=mine ideal=levels top=5 effects=0 budget.rounds=48 seed=1
version: 1
variant: gamma
slots: 3
deck_size: 30
hand: 1
matches: 7
bank: 10
life: 35
round_limit: 200
lead: alternate
black_extra_cards: 0
black_extra_matches: 0
black_extra_life: -3
deck:
  cards:
  - name: Rat
    attack: 1
    health: 1
    cost: 1
    share: 2
  - name: Viper
    attack: 4
    health: 2
    cost: 2
    share: 1
  - name: Wolf
    attack: 3
    health: 4
    cost: 3
    share: 2
  - name: Boar
    attack: 2
    health: 8
    cost: 3
    share: 2
  - name: Bear
    attack: 5
    health: 3
    cost: 4
    share: 1
  - name: Mammoth
    attack: 2
    health: 8
    cost: 3
    share: 1
