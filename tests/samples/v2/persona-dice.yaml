# It banks at 566 points, and always with 2 or fewer dice left. For each 1,000 points of lead that
# threshold rises by 245; when behind it falls as much.
version: 2
kind: custom
threshold: 566
lead_modifier: -245
risk_dice: 2
dice:
- mine
- mine
- wild
- odd
- odd
- odd
catalogue:
  mine:
    weights: [3, 1, 1, 1, 2, 1]
  wild:
    name: Wild die
    weights: [1, 2, 2, 2, 2, 2]
    joker: true
  odd:
    name: Odd die
    weights: [8, 2, 8, 2, 8, 2]
origin:
  generations: 3
  win_share: 0.65
  exact_win_share: 0.635805
  genome: classic
  algorithm: ga
  objective: mean
  pool:
    greedy: 1.0
  seed: 1
  farkle_lab: 0.1.0
  p1_dice:
  - mine
  - mine
  - wild
  - odd
  - odd
  - odd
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
