# The thesis model. A meld worth 0 does not exist.
name: default
target: 10000             # the banked score that triggers the ending
ending: equal_turns       # equal_turns, final_round or immediate
min_bank: 0               # a turn below this may not be banked
opening: 0                # the same, for a player's first bank only
head_start: 0             # points that each seat starts ahead of the one before; negative: player 1 is ahead
farkle_penalty: 0         # points lost for farkles in a row, or all
penalty_after: 3          # how many farkles in a row bring the penalty
score_floor: null         # a penalty takes no score below this (0 or less)
players: 2                # 2 to 8
dice: 6                   # 5 or 6
hot_dice: may_bank        # must_throw: a keep that uses the last die cannot be banked
keep: any                 # all: only the sets with the most dice may be kept
piggyback: false          # the next player may take over a bank's points and the dice that it left
landing: any              # exact: no set may pass the target, and a turn that lands on it is banked
last_die_tries: 1         # how often a single die may be thrown until it scores: 1 to 3
add_to_triple: false      # later dice of a triple's face join it, until hot dice
instant_win: []           # patterns that win the game at once, such as [111111]
single_one: 100
single_five: 50
triple_ones: 1000
triple_per_pip: 100       # any other triple is this times its face
of_a_kind: double         # 4/5/6 alike: double (triple x2/x4/x8), add (x2/x3/x4), flat or none
flat_four: 1000           # the three values of `flat`
flat_five: 2000
flat_six: 3000
low_straight: 500         # 1-5
high_straight: 750        # 2-6
full_straight: 2000       # 1-6
three_pairs: 0
four_plus_pair: 0
two_triples: 0
no_meld: 0                # a throw of all the dice with no other meld
melds: {}                 # points by pattern, such as {12345: 1500, aaabb: 750}, in place of the values above
