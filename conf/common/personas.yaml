# @package _global_
personas:                 # the built-in personas; correct one with, say, personas.cautious.threshold=350
  conservative: {kind: fixed, threshold: 400, risk_dice: 3}
  greedy: {kind: fixed, threshold: 700, risk_dice: 2}
  risky: {kind: fixed, threshold: 1000, risk_dice: 0}
  cautious: {kind: fixed, threshold: 300, risk_dice: 3}
  random: {kind: random, bank_chance: 0.3}
  risk-averse: {kind: risk-averse, threshold: 600, risk_dice: 2, ahead_threshold: 300, ahead_risk_dice: 3}
  combo-hunter: {kind: combo-hunter, threshold: 400, risk_dice: 3, hunt_dice: 4}
  point-maximizer: {kind: point-maximizer, threshold: 400, risk_dice: 3}
  max-score: {kind: max-score}
  optimal: {kind: optimal}
  master:
    kind: master
    bank_at: [290, 235, 355, 975, 2500, 4700]
    slope: [38, 48, 32, 14, 11, 12]
    dice_worth: [140, 60, 150, 300, 580, 620]
    early: [0, 0, 27, 80, 75, 0]
    early_until: 320
    behind: 67
    ahead: 15
    edge: 70
    finisher_edge: -400
    sprint: 210
    sprint_from: 575
    closing: 400
    margin: [340, 340, 500, 1280, 1560, 3400]
