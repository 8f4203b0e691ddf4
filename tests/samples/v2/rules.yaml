version: 2
single_one: 100
single_five: 50
triple_ones: 1000
triple_per_pip: 100
of_a_kind: double
flat_four: 1000
flat_five: 2000
flat_six: 3000
low_straight: 500
high_straight: 750
full_straight: 2000
three_pairs: 0
four_plus_pair: 0
two_triples: 0
no_meld: 0
dice: 5
melds:
  '12345': 1500
  aaaaa: [10000, 2000, 3000, 4000, 5000, 6000]
instant_win:
- '11111'
keep: all
name: house
target: 10000
ending: equal_turns
min_bank: 0
opening: 0
head_start: 0
farkle_penalty: 500
hot_dice: must_throw
penalty_after: 2
score_floor: -500
players: 3
