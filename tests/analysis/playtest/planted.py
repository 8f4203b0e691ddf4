"""Pig to 60, which is sound, and the same with a flaw planted by the setting `flaw`."""

from dataclasses import dataclass

SOUND, NO_SKILL, FORCED_WIN, USELESS_MOVE, DOMINANT_MOVE, RUNAWAY_LEADER, STALLS = range(7)


@dataclass
class Planted:
    flaw: int = SOUND
    solvable: bool = True
    target: int = 60
    players: int = 2
    gift: int = 0  # to the next player, for the useless move

    def start(self, random):
        self.player, self.turn = 0, 0
        self.scores = [0] * self.players

    def moves(self):
        if max(self.scores) >= self.target:
            return
        if self.flaw == NO_SKILL or self.flaw == RUNAWAY_LEADER:
            yield "left"
            yield "right"
        elif self.flaw == FORCED_WIN or self.flaw == DOMINANT_MOVE:
            yield "walk"
            yield "run"
        else:
            yield "throw"
            yield "bank"
            if self.flaw == USELESS_MOVE:
                yield "rest"

    def die(self, random):
        return random.randint(1, 6) if self.solvable else 1 + int(6 * random.random())

    def end_turn(self, points):
        self.scores[self.player] += points
        self.player, self.turn = (self.player + 1) % self.players, 0

    def make(self, move, random):
        if move == "bank":
            self.end_turn(self.turn)
        elif move == "rest":
            self.end_turn(0)
            self.scores[self.player] += self.gift
        elif self.flaw == FORCED_WIN:
            self.end_turn(1 if move == "walk" else 2)
        elif self.flaw == DOMINANT_MOVE:
            self.end_turn(self.die(random) + (3 if move == "run" else 0))
        elif move == "throw":
            self.throw(random)
        else:
            self.end_turn(self.die(random))
            if self.flaw == RUNAWAY_LEADER and self.player == 0 and self.scores[0] != self.scores[1]:
                self.scores[0 if self.scores[0] > self.scores[1] else 1] += 4

    def throw(self, random):
        face = self.die(random)
        reached = self.scores[self.player] + self.turn + face
        # A player who must land on the target is stuck for good one point short of it.
        if face == 1 or (self.flaw == STALLS and reached > self.target):
            self.end_turn(0)
        elif reached >= self.target:
            self.end_turn(self.turn + face)
        else:
            self.turn += face

    def outcome(self, player):
        return self.scores[player]
