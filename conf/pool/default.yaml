# The eight fixed personas of the thesis model.
name: default
members: [conservative, greedy, risky, cautious, random, risk-averse, combo-hunter, point-maximizer]
