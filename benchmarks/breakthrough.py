"""Breakthrough, written plainly and after the compiler was tuned: pawns race to the far row, and capture diagonally."""

from dataclasses import dataclass

EMPTY, WALL = 2, 3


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


@dataclass
class ListedBreakthrough(Breakthrough):
    """The same game, written for speed: each side lists its pawns, on one flat board with a wall after each row."""

    def start(self, random):
        self.player, self.winner = 0, None
        sides = [0, 0] + [EMPTY] * (self.size - 4) + [1, 1]
        self.board = [WALL] + [cell for side in sides for cell in [side] * self.size + [WALL]]
        self.pawns = [[cell for cell, side in enumerate(self.board) if side == player] for player in (0, 1)]

    def moves(self):
        if self.winner is None:
            board, other, forward = self.board, 1 - self.player, (self.size + 1) * (1 - 2 * self.player)
            for pawn, cell in enumerate(self.pawns[self.player]):
                if board[cell + forward] == EMPTY:
                    yield pawn, cell + forward
                for to in (cell + forward - 1, cell + forward + 1):
                    if board[to] == EMPTY or board[to] == other:
                        yield pawn, to

    def make(self, move, random):
        (pawn, to), own, other = move, self.pawns[self.player], 1 - self.player
        if self.board[to] == other:
            self.pawns[other].remove(to)
        self.board[own[pawn]], self.board[to], own[pawn] = EMPTY, self.player, to
        if not self.size < to < len(self.board) - self.size - 1 or not self.pawns[other]:
            self.winner = self.player
        self.player = other
