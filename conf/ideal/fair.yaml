# For any game: neither seat has an edge. A game that nobody won counts half.
version: 1
first_share: 0.5
