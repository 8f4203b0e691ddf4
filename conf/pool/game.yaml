# The game's own bots, but for far slower ones such as stronk. A game from its rules that has none gets mcts-10
# and weighted, and one that is quick to solve also gets optimal. game= makes it the default.
name: game
members: []
