# The default ideal, with no card that decides the game and none that stays in hand. It suits search=mine.
version: 1
extends: default
power_spread: {at_most: 10%}        # the highest power of a card, less the lowest
lowest_play_rate: {at_least: 30%}   # of the card that is played in the fewest games
