# @package _global_
racing: 3                 # rounds a generation; after each, the better half goes on and doubles its games
finalists: 16             # leaders that race for the title at the end
stop:
  seconds: null           # end with the generation that passes this much search time
  plateau: null           # end after this many generations with no new high in best or mean fitness
  min_gain: 0.0005        # what counts as a new high
