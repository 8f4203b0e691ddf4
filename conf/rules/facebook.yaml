# Facebook's Farkle, which Busche solved in 2016. We inferred the rules from the published results.
defaults: [basic]
name: facebook
min_bank: 300
farkle_penalty: 500
score_floor: -2500
of_a_kind: add
full_straight: 1500
three_pairs: 750
