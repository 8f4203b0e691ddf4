# The grid of Shalakin's articles: 3,388 settings of the card duel.
version: 1
slots: 3..6
hand: 0..10
deck_size: 10..40..5
matches: 0..50..5
