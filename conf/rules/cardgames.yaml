# As played on cardgames.io.
defaults: [default]
name: cardgames
ending: immediate
of_a_kind: flat
low_straight: 0
high_straight: 0
full_straight: 2500
three_pairs: 1500
four_plus_pair: 1500
