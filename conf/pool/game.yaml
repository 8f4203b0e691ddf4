# The game's own bots, but for far slower ones such as stronk. A game from its rules that has none gets mcts-10
# and weighted. game= makes it the default.
name: game
members: []
