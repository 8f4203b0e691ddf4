# Alpha: a striker picks one attacker and one victim, and a victim that survives hits back.
variant: alpha            # alpha, beta, gamma, or file.py:ClassName for your own

slots: 5                  # places in each row
deck_size: 10             # cards in each deck, the starting hand included
hand: 2                   # starting hand, drawn from the deck
matches: 5                # starting matches of each side, apart from the bank's
bank: null                # matches in the shared bank; null is unlimited
life: 20
round_limit: 200          # a game still going after this round is "infinite"
lead: white               # white: White leads every round; alternate: Black leads the even rounds

# A handicap for the second seat. Negative numbers take away.
black_extra_cards: 0      # in the starting hand
black_extra_matches: 0
black_extra_life: 0

# Both sides get this deck, shuffled separately. Shares are proportions, scaled to deck_size.
deck:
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
