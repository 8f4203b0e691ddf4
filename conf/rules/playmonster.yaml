# The boxed game.
defaults: [default]
name: playmonster
ending: final_round
opening: 500
triple_ones: 300
of_a_kind: flat
low_straight: 0
high_straight: 0
full_straight: 1500
three_pairs: 1500
four_plus_pair: 1500
two_triples: 2500
