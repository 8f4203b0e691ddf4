"""Connect Four: drop a disc into a column, and win with four in a line."""

from dataclasses import dataclass

EMPTY = 2


@dataclass
class ConnectFour:
    columns: int = 7
    rows: int = 6
    line: int = 4

    def start(self, random):
        self.player, self.winner = 0, None
        self.heights = [0] * self.columns
        self.board = [EMPTY] * (self.cell(self.columns + 1, 0) + 1)

    def cell(self, column, row):
        """The board is one list, column by column, with empty cells all around it."""
        return (column + 1) * (self.rows + 1) + row + 1

    def moves(self):
        if self.winner is None:
            for column, height in enumerate(self.heights):
                if height < self.rows:
                    yield column

    def run(self, cell, step):
        """How many discs of the player to move follow this cell in one direction."""
        count = 0
        while self.board[cell + (count + 1) * step] == self.player:
            count += 1
        return count

    def make(self, move, random):
        cell = self.cell(move, self.heights[move])
        self.board[cell] = self.player
        self.heights[move] += 1
        for step in (1, self.rows, self.rows + 1, self.rows + 2):
            if self.run(cell, step) + 1 + self.run(cell, -step) >= self.line:
                self.winner = self.player
        self.player = 1 - self.player

    def outcome(self, player):
        return self.winner == player

    def feature_won(self, player):
        return self.winner == player

    def feature_centre(self, player):
        return sum(self.board[self.cell(self.columns // 2, row)] == player for row in range(self.rows))

    def __str__(self):
        rows = [[self.cell(column, row) for column in range(self.columns)] for row in reversed(range(self.rows))]
        return "\n".join(" ".join("XO."[self.board[cell]] for cell in row) for row in rows)
