# It banks at 950 points, and always with 2 or fewer dice left. For each 1,000 points of lead that
# threshold falls by 100; when behind it rises as much.
version: 1
kind: custom
threshold: 950
lead_modifier: 100
risk_dice: 2
origin:
  run_id: db3916a10a094870b11512ea9c94caec
  generations: 3
  win_share: 0.56
  exact_win_share: 0.566819
  genome: classic
  algorithm: cma
  objective: mean
  pool:
    greedy: 1.0
    random: 1.0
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
    full_straight: 2000
    three_pairs: 0
    four_plus_pair: 0
    two_triples: 0
    no_meld: 0
    name: default
    target: 1000
    ending: equal_turns
    min_bank: 0
    opening: 0
    head_start: 0
    farkle_penalty: 0
  endgame: true
