# Found by: farkle evolve game=gamma-balanced pool.members=[normie] algorithm=cma generations=30 +genome.genes.tempo=25..50 +genome.genes.thrift=-100..0 +genome.genes.health=0..50 seed=1
# In playing, it cares most for striking first (initiative 100), keeping its own cards alive (caution
# 77) and blocking attackers (blocking 56).
# In taking, it cares most for having the matches for its whole hand (reserve 83) and saving matches
# for a dear card (saving 40).
version: 1
kind: bot
game: duel
genes:
  attack: 4
  health: 0
  thrift: -5
  tempo: 26
  face: 35
  blocking: 56
  trading: 19
  caution: 77
  wounding: 47
  outlasting: 45
  initiative: 100
  decoy: 53
  saving: 40
  reserve: 83
  digging: 30
  drawing: -10
origin:
  generations: 30
  win_share: 0.69511
  genome: game
  algorithm: cma
  objective: mean
  pool:
    normie: 1.0
  seed: 1
  farkle_lab: 0.1.0
  game: gamma
  settings:
    variant: gamma
    slots: 3
    deck_size: 30
    hand: 1
    matches: 7
    bank: 10
    life: 35
    round_limit: 200
    lead: alternate
    black_extra_cards: 0
    black_extra_matches: 0
    black_extra_life: -3
    deck: Rat 1/1 cost 1 ×2, Viper 4/2 cost 2 ×1, Wolf 3/4 cost 3 ×2, Boar 2/8 cost 3 ×2, Bear 5/3 cost 4 ×1, Mammoth 2/8 cost 3 ×1
