# It makes the move with the greatest win share against one opponent, who plays like this: It banks at
# 700 points or with 2 dice or fewer left.
version: 2
kind: answer
opponents:
- kind: fixed
  threshold: 700
  risk_dice: 2
  dice:
  - pie
  - pie
  - pie
  - pie
  - pie
  - pie
  catalogue:
    pie:
      name: Pie die
      weights: [6, 1, 3, 3, 0, 0]
  weight: 1.0
endgame: true
dice:
- mine
- mine
- lucky
- lucky
- odd
- ordinary
catalogue:
  mine:
    weights: [3, 1, 1, 1, 2, 1]
  lucky:
    name: Lucky die
    weights: [6, 1, 2, 3, 4, 6]
  odd:
    name: Odd die
    weights: [8, 2, 8, 2, 8, 2]
  ordinary:
    name: Ordinary die
    weights: [1, 1, 1, 1, 1, 1]
origin:
  generations: 1
  win_share: 0.499468
  exact_win_share: 0.499468
  genome: dice
  algorithm: grid
  objective: mean
  pool:
    greedy: 1.0
  seed: 1
  farkle_lab: 0.1.0
  p1_dice:
  - mine
  - mine
  - lucky
  - lucky
  - odd
  - ordinary
  p2_dice:
  - pie
  - pie
  - pie
  - pie
  - pie
  - pie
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
