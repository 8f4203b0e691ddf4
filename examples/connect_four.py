"""Connect Four: drop a disc into a column, and win with four in a line."""

from dataclasses import dataclass

DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


@dataclass
class ConnectFour:
    columns: int = 7
    rows: int = 6
    line: int = 4

    def start(self, random):
        self.player, self.winner = 0, None
        self.stacks = [[] for _ in range(self.columns)]

    def moves(self):
        if self.winner is None:
            for column, stack in enumerate(self.stacks):
                if len(stack) < self.rows:
                    yield column

    def run(self, column, row, right, up):
        """How many discs of the player to move follow this place in one direction."""
        count, column, row = 0, column + right, row + up
        while 0 <= column < self.columns and 0 <= row < len(self.stacks[column]):
            if self.stacks[column][row] != self.player:
                break
            count, column, row = count + 1, column + right, row + up
        return count

    def make(self, move, random):
        row = len(self.stacks[move])
        self.stacks[move].append(self.player)
        for right, up in DIRECTIONS:
            if 1 + self.run(move, row, right, up) + self.run(move, row, -right, -up) >= self.line:
                self.winner = self.player
        self.player = 1 - self.player

    def outcome(self, player):
        return self.winner == player

    def feature_won(self, player):
        return self.winner == player

    def feature_centre(self, player):
        return self.stacks[self.columns // 2].count(player)

    def __str__(self):
        rows = (["XO"[stack[row]] if row < len(stack) else "." for stack in self.stacks] for row in range(self.rows))
        return "\n".join(reversed([" ".join(row) for row in rows]))
