# Zilch. The ending is our reading.
defaults: [default]
name: zilch
ending: final_round
min_bank: 300
farkle_penalty: 500
low_straight: 0
high_straight: 0
full_straight: 1500
three_pairs: 1500
four_plus_pair: 1500
no_meld: 500
