# Found by: farkle evolve game=alpha-balanced pool.members=[normie] algorithm=cma generations=40 games=300 seed=3
# In playing, it cares most for ending a fight with health to spare (outlasting 98), putting out frail
# cards as decoys (decoy 93) and wounding the other side's cards (wounding 64). It avoids cheap cards
# (thrift -71) and playing at once (tempo -54).
# In taking, it cares most for saving matches for a dear card (saving 53) and drawing for a better
# card (digging 49).
version: 1
kind: bot
game: duel
genes:
  attack: 33
  health: 47
  thrift: -71
  tempo: -54
  face: 38
  blocking: 13
  trading: 25
  caution: 52
  wounding: 64
  outlasting: 98
  initiative: 30
  decoy: 93
  saving: 53
  reserve: 4
  digging: 49
  drawing: -2
origin:
  generations: 40
  win_share: 0.60899
  genome: game
  algorithm: cma
  objective: mean
  pool:
    normie: 1.0
  seed: 3
  farkle_lab: 0.1.0
  game: alpha
  settings:
    variant: alpha
    slots: 5
    deck_size: 20
    hand: 0
    matches: 0
    bank: null
    life: 15
    round_limit: 200
    lead: alternate
    black_extra_cards: 0
    black_extra_matches: 0
    black_extra_life: 0
    deck: Rat 1/1 cost 1 ×2, Viper 4/2 cost 2 ×2, Wolf 3/4 cost 3 ×2, Boar 2/5 cost 2 ×2, Bear 3/5 cost 4 ×1, Mammoth 2/8 cost 5 ×1
