# The default ideal, fair between strong players too. A handicap balances only the bots that it was tuned on.
version: 1
extends: default          # a shipped ideal to start from
also_fair:
  - {player: stronk, tolerance: 0.03}
