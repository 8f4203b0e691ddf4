# Show what each gene of a persona does to its win share against a pool, and find its roundest genes.
#
#   farkle explain persona=champs/target-5000.yaml rules.target=5000
#   farkle explain persona=custom +ranges.threshold=[0,3000] tolerance=0.002
defaults:
  - _self_
  - common/pool
  - pool: default
  - game: farkle
  - deck: null
  - common/game
  - rules: default
  - common/farkle
  - common/dice
  - common/personas
  - common/recorded
  - common/store
  - common/output

persona: custom           # a name or file, of kind custom, fixed, expert or master
tolerance: 0.001          # a loss of win share that does not matter; 0.001 is 0.1 point
points: 21                # evenly spaced values of each gene; more are added at the ends of its flat range
map_points: 11            # the same, for the map of the two most important genes
ranges: {}                # +ranges.threshold=[0,3000] replaces a gene's range, which is otherwise its genome's
method: auto              # exact, simulate, or auto: exact where the rules allow, unless you give games
games: null               # for each value against each opponent; null: 50000, or 1000 with an uncompiled class
