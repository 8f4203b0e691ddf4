# With no boldness it banks at 200 with 1, at 500 with 2, at 700 with 3, at 500 with 4, at 3000 with
# 5, at 3000 with 6 dice left. It is bolder when behind and more careful when ahead. It weighs points
# against what throwing on would gain.
version: 1
kind: master
bank_at: [200, 480, 615, 510, 2650, 2900]
slope: [86, 76, 23, 5, 16, 4]
dice_worth: [390, 30, 160, 210, 500, 1400]
early: [0, 0, 75, 15, 150, 0]
early_until: 460
behind: 52
ahead: 43
edge: 440
finisher_edge: -230
sprint: 400
sprint_from: 370
closing: 400
margin: [950, 600, 350, 1400, 3300, 2800]
origin:
  generations: 3
  win_share: 0.57
  exact_win_share: 0.57007
  genome: master
  algorithm: cma
  objective: mean
  pool:
    greedy: 1.0
  seed: 1
  farkle_lab: 0.1.0
  rules:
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
    full_straight: 1500
    three_pairs: 0
    four_plus_pair: 0
    two_triples: 0
    no_meld: 0
    name: kcd
    target: 1000
    ending: immediate
    min_bank: 0
    opening: 0
    head_start: 0
    farkle_penalty: 0
  endgame: true
