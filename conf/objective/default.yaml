# Scores each metric against its tolerance: 0.5 and up meets every goal, and under 0.01 is a degenerate game.
name: default
small_change: 0           # among rules that meet every goal, 0 prefers the nearest to the ideal, and 1 to your own
degenerate:
  unfinished: 0.05        # more games than this are infinite or stalemates
  draws: 0.5              # more than this are draws
  one_seat: 0.95          # one seat wins more than this
  rounds: 2               # the median is below this
