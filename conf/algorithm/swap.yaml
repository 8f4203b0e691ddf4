# For genome=dice: swap dice in and out of the best sets, until no swap does better.
name: swap
all_up_to: 2000           # an inventory with no more sets than this has all of them tried, as with algorithm=grid
elites: 16                # the best sets so far; their dice are tried first
varied: 8                 # how many of those have their dice swapped
