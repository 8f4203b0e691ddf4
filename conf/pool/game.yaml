# The game's own bots, but for far slower ones such as stronk. A game from its rules adds random, and if it has
# no bots, weighted and mcts-10. game= makes it the default.
name: game
members: []
