# Every built-in persona.
name: all
members: [conservative, greedy, risky, cautious, random, risk-averse, combo-hunter, point-maximizer, custom, max-score, optimal]
