# Every built-in persona but `master`.
name: all
members: [conservative, greedy, risky, cautious, random, risk-averse, combo-hunter, point-maximizer, custom, max-score, optimal]
