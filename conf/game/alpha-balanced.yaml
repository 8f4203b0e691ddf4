# Rank 1 of: farkle balance game=alpha search=grid ideal=strict space=none space.lead=alternate space.hand=0 space.matches=0 space.deck_size=20 space.life=14..18 space.deck.Boar.cost=2..4 top=3 effects=0 seed=1
version: 1
variant: alpha
slots: 5
deck_size: 20
hand: 0
matches: 0
bank: null
life: 15
round_limit: 200
lead: alternate
black_extra_cards: 0
black_extra_matches: 0
black_extra_life: 0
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
    cost: 2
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
