# It plays with hold 32, catch_up 0.1, race 95.
version: 1
kind: bot
needs_class: Pig
genes:
  hold: 32
  catch_up: 0.1
  race: 95
origin:
  generations: 2
  win_share: 0.599167
  genome: game
  algorithm: ga
  objective: mean
  pool:
    steady: 1.0
    timid: 1.0
    wild: 1.0
  seed: 1
  farkle_lab: 0.1.0
  game: Pig
  settings:
    class: Pig
    target: 30
    head_start: 0
    sides: 6
