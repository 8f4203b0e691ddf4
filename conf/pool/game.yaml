# The game's own bots, but for far slower ones such as stronk. game= makes it the default.
name: game
members: []
