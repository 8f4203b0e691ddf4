# Every combination of the space, on the same games.
name: grid
batch: 256                # combinations between two checkpoints
