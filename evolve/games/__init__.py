"""The games that `duel` plays and `balance` tunes, behind one interface: the card duel, Farkle and any other."""
