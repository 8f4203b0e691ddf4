# Rank 1 of: farkle balance game=beta search=mine ideal=strict top=5 effects=0 budget.rounds=72 seed=1
version: 1
variant: beta
slots: 3
deck_size: 30
hand: 6
matches: 8
bank: null
life: 26
round_limit: 200
lead: alternate
black_extra_cards: 0
black_extra_matches: 0
black_extra_life: -1
deck:
  cards:
  - name: Rat
    attack: 1
    health: 3
    cost: 1
    share: 2
  - name: Viper
    attack: 4
    health: 7
    cost: 1
    share: 3
  - name: Wolf
    attack: 3
    health: 5
    cost: 2
    share: 2
  - name: Boar
    attack: 3
    health: 8
    cost: 2
    share: 1
  - name: Bear
    attack: 3
    health: 5
    cost: 3
    share: 1
  - name: Mammoth
    attack: 2
    health: 6
    cost: 3
    share: 1
