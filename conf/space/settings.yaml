# The card duel's settings, with the deck as it is. Copy this file and pass its path as space=.
# A setting is a range, a list or one pinned value. One that is left out keeps the game's own value.
version: 1
slots: {min: 3, max: 6}
deck_size: {min: 10, max: 40, step: 5}
hand: 0..6                # short for {min: 0, max: 6}; 0..6..2 has a step
matches: 0..10
life: 10..40
lead: [white, alternate]
black_extra_cards: -1..1
black_extra_matches: -2..2
black_extra_life: -4..4
# bank: [10, 20, null]    # null is unlimited
# round_limit: 50         # pinned
# players: [idiot, normie]  # bots are settings too; so are white and black
