# Every built-in persona but `master`, and at a table of three or more but `optimal`. In another game, every bot that can play.
name: all
members: [conservative, greedy, risky, cautious, random, risk-averse, combo-hunter, point-maximizer, custom, max-score, optimal]
