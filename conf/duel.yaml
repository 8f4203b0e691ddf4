# Play a batch of card duels, or tell one game move by move.
# A bot is idiot, normie, stronk, a champion's file, or your own class as file.py:Name. alpha-champion, beta-champion
# and gamma-champion were evolved for the balanced games. Change a rule with, say, game.life=15; `--cfg job` lists them.
# A game of your own is game=file.py:Name.
#
#   farkle duel game=gamma white=stronk black=normie seats=swap
#   farkle duel game=beta game.lead=alternate deck=my-deck.yaml seed=7 per_game=true
#   farkle duel game=beta game.lead=alternate deck=my-deck.yaml seed=7 replay=1234
defaults:
  - _self_
  - game: alpha
  - deck: null
  - common/game
  - common/recorded
  - common/store
  - common/output

white: null               # null: normie, or the first bot of your own game
black: null
games: null               # null: 10000, or 1000 with stronk or a Python class; 1 tells the game
seats: fixed              # fixed: white sits first; swap: each deal is played from both seats
replay: null              # tells this game of the batch, counted from 1
per_game: false           # also write games.csv, a row for each game
cards: true               # measure each card's play rate and power, and write cards.csv and cards.svg
