# Rank 1 of: farkle balance game=alpha ideal=strict top=5 effects=0 budget.rounds=40 seed=1
version: 1
variant: alpha
slots: 4
deck_size: 25
hand: 1
matches: 2
bank: null
life: 23
round_limit: 200
lead: white
black_extra_cards: 0
black_extra_matches: 2
black_extra_life: -2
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
    share: 2
  - name: Wolf
    attack: 3
    health: 4
    cost: 3
    share: 2
  - name: Boar
    attack: 2
    health: 5
    cost: 3
    share: 2
  - name: Bear
    attack: 3
    health: 5
    cost: 4
    share: 1
  - name: Mammoth
    attack: 2
    health: 8
    cost: 5
    share: 1
