# A fair card duel of about ten rounds. Copy this file and pass its path as ideal=.
# A goal is a number, {value: 10, tolerance: 2}, {at_least: 1} or {at_most: 5}. A share is 0.5 or 50%.
version: 1
rounds: {min: 5, max: 15, mean: 10, median: 10}
result: {first_wins: 0.4975, second_wins: 0.4975, draw: 0.005, infinite: 0}
exhausted: 0
stalemate: 0
