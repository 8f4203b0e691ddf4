# Gamma: all of the leader's cards hit the slot opposite, then the other side's survivors do.
version: 1
variant: gamma            # alpha, beta or gamma

slots: 5                  # places in each row
deck_size: 10             # cards in each deck, the starting hand included
hand: 2                   # starting hand, drawn from the deck
matches: 5                # starting matches of each side, apart from the bank's
bank: 10                  # matches in the shared bank; null is unlimited
life: 20
round_limit: 200          # a game still going after this round is "infinite"
lead: white               # white: White leads every round; alternate: Black leads the even rounds

# A handicap for the second seat. Negative numbers take away.
black_extra_cards: 0      # in the starting hand
black_extra_matches: 0
black_extra_life: 0

deck: standard            # a shipped deck, a deck file, or `cards:` written out here
