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
