"""Breakthrough, written plainly and after the compiler was tuned: pawns race to the far row, and capture diagonally."""

from dataclasses import dataclass

EMPTY = 2


@dataclass
class Breakthrough:
    size: int = 8

    def start(self, random):
        self.player, self.winner = 0, None
        sides = [0, 0] + [EMPTY] * (self.size - 4) + [1, 1]
        self.board = [[side] * self.size for side in sides]
        self.pawns = [2 * self.size] * 2

    def moves(self):
        if self.winner is not None:
            return
        forward = 1 if self.player == 0 else -1
        for row in range(self.size):
            for column in range(self.size):
                if self.board[row][column] == self.player:
                    for to in (column - 1, column, column + 1):
                        if 0 <= to < self.size:
                            target = self.board[row + forward][to]
                            if target == EMPTY or (target != self.player and to != column):
                                yield row, column, row + forward, to

    def make(self, move, random):
        row, column, to_row, to = move
        other = 1 - self.player
        self.pawns[other] -= self.board[to_row][to] == other
        self.board[row][column], self.board[to_row][to] = EMPTY, self.player
        if to_row in (0, self.size - 1) or not self.pawns[other]:
            self.winner = self.player
        self.player = other

    def outcome(self, player):
        return self.winner == player
