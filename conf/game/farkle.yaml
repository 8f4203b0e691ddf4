# Farkle. Its own settings are those of rules= and endgame=.
farkle: true
