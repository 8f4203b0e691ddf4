# Every point of the genome's grid, on the same dice. It ignores generations, population and racing.
name: grid
batch: 128                # points between two checkpoints
