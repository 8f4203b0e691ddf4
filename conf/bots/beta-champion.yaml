# Found by: farkle evolve game=beta-balanced pool.members=[normie] algorithm=cma generations=40 seed=1
# In playing, it cares most for keeping its own cards alive (caution 96), wounding the other side's
# cards (wounding 86) and ending a fight with health to spare (outlasting 72).
# In taking, it cares most for having the matches for its whole hand (reserve 90) and drawing for a
# better card (digging 66).
version: 1
kind: bot
game: duel
genes:
  attack: 43
  health: -10
  thrift: 47
  tempo: -16
  face: 60
  blocking: 70
  trading: 51
  caution: 96
  wounding: 86
  outlasting: 72
  initiative: 0
  decoy: 81
  saving: 7
  reserve: 90
  digging: 66
  drawing: 61
origin:
  generations: 40
  win_share: 0.613395
  genome: game
  algorithm: cma
  objective: mean
  pool:
    normie: 1.0
  seed: 1
  farkle_lab: 0.1.0
  game: beta
  settings:
    variant: beta
    slots: 3
    deck_size: 30
    hand: 6
    matches: 8
    bank: null
    life: 26
    round_limit: 200
    lead: alternate
    black_extra_cards: 0
    black_extra_matches: 0
    black_extra_life: -1
    deck: Rat 1/3 cost 1 ×2, Viper 4/7 cost 1 ×3, Wolf 3/5 cost 2 ×2, Boar 3/8 cost 2 ×1, Bear 3/5 cost 3 ×1, Mammoth 2/6 cost 3 ×1
