# Search a game's rules for those that come nearest to your ideal, by letting bots play them.
# space pins or frees settings: space.life=20, space.life=10..30..5 or "space.lead=[white,alternate]".
# ideal says what you want: ideal.rounds.median=12. With auto, each is the game's usual one, and these amend it.
# A game of your own is game=file.py:Name. rules, endgame, custom and personas are for game=farkle.
#
#   farkle balance game=gamma
#   farkle balance game=beta search=mine ideal=levels budget.seconds=300
#   farkle balance game=gamma search=cma challenge=false
#   farkle balance game=alpha search=grid space=my-space.yaml objective=similarity
#   farkle balance game=farkle rules=basic players=optimal search=grid
#   farkle balance game=farkle table_sizes=[3,4,5]
defaults:
  - _self_
  - game: alpha
  - deck: null
  - common/game
  - search: evolve
  - space: auto
  - ideal: auto
  - objective: default
  - common/recorded
  - common/store
  - common/output
  - rules: default
  - common/farkle
  - common/personas

table_sizes: []           # numbers of players at which the same rules must meet the ideal, as in [3,4,5]; []: the game's own
players: null             # the bot in every seat; null: normie, max-score in Farkle, or your game's first
white: null               # another bot for the first seat
black: null               # another bot for the second seat, and any later ones
budget:
  seconds: null           # end with the round that passes this much search time
  rounds: null            # end after this many rounds; with neither, mine never ends and others take search.rounds,
                          # or fewer if a game from its rules has slow bots
population: 48            # combinations in a round of any search but grid
games: null               # for each combination at first; null: 1000, or 200 with stronk or an uncompiled class
racing: 3                 # heats in a round; after each, the better half goes on and doubles its games
finalists: 32             # leaders that race for a place in the top
top: 10                   # how many are measured on fresh games and reported
fresh_games: null         # for each of those; null: 100000, or 5000 with stronk or an uncompiled class
slow_games: 0.1           # the share of the games that is played where the ideal names far slower bots
screen: 4                 # those bots play only rules that are otherwise off by at most this many tolerances
effects: 7                # values of each setting in the plots; 0 leaves them out
exact: true               # Farkle: work out shares and means exactly where the rules and players allow
challenge: null           # evolve players under the winning rules, and measure fairness between them; null: if it has
                          # genes or features, unless that would take minutes
challengers:
  trials: 4               # separate searches, which must all agree for a verdict
  rounds: 3               # of a trial; in each, two or more seats evolve an answer to what the others play by then
  generations: 12         # for each answer
  population: 24
  games: null             # for each candidate; null: games, divided by the trials, and at least 20
  genome: null            # weighted or evolved, in a game from its rules that has both; null: weighted, unless that is too slow
  tolerance: 0.03         # the balance holds if each seat's share is this near to the ideal's
