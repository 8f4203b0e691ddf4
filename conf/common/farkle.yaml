# @package _global_
endgame: true             # endgame sense: take a win on the spot, and never bank a losing last turn
turn_limit: 10000         # a simulated game this long (all players' turns) is unfinished
custom:                   # the persona named custom
  threshold: 450          # banks at this many points ...
  lead_modifier: 200      # ... less this much x lead / lead_divisor ...
  risk_dice: 2            # ... or with this many dice left, or fewer
  lead_divisor: null      # null: the target
