# On line 0 of its card it banks at 350 with 1, 250 with 2, 450 with 3, 1100 with 4, 3400 with 5,
# 12000 with 6 dice left. It wants more when behind and less when ahead, most of all near the end. It
# weighs points against dice to throw.
version: 3
kind: expert
take_at: [800, 900, 600, 400, 200, 0]
bank_at: [350, 250, 450, 1100, 3400, 12000]
dice_worth: [210, 110, 135, 190, 340, 540]
behind: 80
ahead: 70
calm: 2000
many_dice: 120
edge: -300
finisher_edge: 700
last_turn: 2
closing: 500
margin: 400
