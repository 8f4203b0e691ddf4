# In playing, it cares most for striking first (initiative 100), wounding the other side's cards
# (wounding 93) and putting out frail cards as decoys (decoy 74). It avoids cheap cards (thrift -43).
# In taking, it cares most for having the matches for its whole hand (reserve 98) and drawing for a
# better card (digging 30). It avoids holding many cards (drawing -66).
version: 1
kind: bot
game: duel
genes:
  attack: 10
  health: 36
  thrift: -43
  tempo: -9
  face: 34
  blocking: 22
  trading: 55
  caution: 16
  wounding: 93
  outlasting: 24
  initiative: 100
  decoy: 74
  saving: 26
  reserve: 98
  digging: 30
  drawing: -66
origin:
  generations: 3
  win_share: 0.48
  genome: game
  algorithm: ga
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
