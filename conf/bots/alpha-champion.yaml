# Found by: farkle evolve game=alpha-balanced pool.members=[normie] algorithm=cma generations=40 seed=1
# In playing, it cares most for keeping its own cards alive (caution 91), putting out frail cards as
# decoys (decoy 76) and blocking attackers (blocking 74). It avoids playing at once (tempo -49) and
# cheap cards (thrift -28).
# In taking, it cares most for saving matches for a dear card (saving 100) and having the matches for
# its whole hand (reserve 87).
version: 1
kind: bot
game: duel
genes:
  attack: 67
  health: 2
  thrift: -28
  tempo: -49
  face: 67
  blocking: 74
  trading: 15
  caution: 91
  wounding: 66
  outlasting: 64
  initiative: 53
  decoy: 76
  saving: 100
  reserve: 87
  digging: 17
  drawing: 5
origin:
  generations: 40
  win_share: 0.646115
  genome: game
  algorithm: cma
  objective: mean
  pool:
    normie: 1.0
  seed: 1
  farkle_lab: 0.1.0
  game: alpha
  settings:
    variant: alpha
    slots: 4
    deck_size: 25
    hand: 1
    matches: 2
    bank: null
    life: 23
    round_limit: 200
    lead: white
    black_extra_cards: 0
    black_extra_matches: 2
    black_extra_life: -2
    deck: Rat 1/1 cost 1 ×2, Viper 4/2 cost 2 ×2, Wolf 3/4 cost 3 ×2, Boar 2/5 cost 3 ×2, Bear 3/5 cost 4 ×1, Mammoth 2/8 cost 5 ×1
