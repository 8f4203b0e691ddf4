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
  master:                 # evolved for the default rules; docs/reference/personas.md has the commands
    kind: master
    bank_at: [285, 235, 375, 1000, 3000, 4200]
    slope: [35, 43, 29, 14, 9, 6]
    dice_worth: [300, 220, 80, 420, 740, 1440]
    early: [0, 0, 25, 65, 95, 0]
    early_until: 390
    behind: 66
    ahead: 21
    edge: 110
    finisher_edge: -350
    sprint: 380
    sprint_from: 530
    closing: 600
    margin: [350, 400, 550, 1300, 1300, 3200]
