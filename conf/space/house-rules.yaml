# Farkle: the rules that tables most often change. Every key of a rules file but players can be freed.
version: 1
target: 2000..10000..500
ending: [equal_turns, final_round, immediate]
head_start: -500..500..50
min_bank: [0, 300, 350]
opening: [0, 500, 1000]
triple_ones: [300, 1000]
three_pairs: [0, 750, 1500]
full_straight: 1000..3000..500
# hot_dice: [may_bank, must_throw]
# piggyback: [false, true]
# landing: [any, exact]
# melds: {aaabb: [null, 500, 750]}   # null leaves those dice to the named melds
