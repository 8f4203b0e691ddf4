# The endless miner: it breeds the settings with the deck fixed, then the deck with the settings fixed, and so on.
name: mine
stay: 6                   # rounds before it turns from one to the other
restart: 120              # rounds before it starts afresh, to look elsewhere; null: never
elites: 4                 # carried over unchanged, and measured again
tournament: 3             # candidates that compete for each place as a parent
crossover: 0.6            # chance for each pair
mutation: 0.6             # chance for each child
sigma: 0.15               # of a mutation, as a share of the setting's range
