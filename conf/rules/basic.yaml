# The game that Busche and Neller solved in 2017: singles and triples only.
defaults: [default]
name: basic
ending: immediate
of_a_kind: none
low_straight: 0
high_straight: 0
full_straight: 0
