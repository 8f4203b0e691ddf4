"""A die, which may be loaded, and a player's set of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from engine.errors import SettingError
from engine.farkle.patterns import FACES
from engine.limits import Checked, Range

# The face that a joker shows. It sorts after the real faces.
JOKER = 7


def face_text(face: int) -> str:
    return "J" if face == JOKER else str(face)


def written_faces(faces: Iterable[int]) -> list[int | str]:
    """As they stand in settings and results."""
    return ["J" if face == JOKER else face for face in faces]


def faces_text(faces: Iterable[int]) -> str:
    return f"[{', '.join(map(face_text, faces))}]"


@dataclass(frozen=True)
class Die(Checked):
    """A kind of die. Faces 1 to 6 come up in proportion to its weights, and with `joker` its face 1 is a joker."""

    id: str
    weights: tuple[Annotated[int, Range(0, 1_000_000)], ...]
    joker: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", tuple(self.weights))
        if len(self.weights) != len(FACES) or not all(isinstance(weight, int) for weight in self.weights):
            raise SettingError("weights", f"{self.id} needs six whole numbers, for faces 1 to 6: {list(self.weights)}")
        super().__post_init__()
        if not any(self.weights):
            raise SettingError("weights", f"{self.id} needs a weight above 0 for at least one face")

    def __hash__(self) -> int:
        return hash(self.id)  # a class's view looks its dice up at every throw

    @property
    def faces(self) -> tuple[int, ...]:
        """What it shows, in the order of its weights."""
        return JOKER if self.joker else 1, 2, 3, 4, 5, 6


ORDINARY = Die("ordinary", (1, 1, 1, 1, 1, 1), name="Ordinary die")
# A player's dice, in the order in which they are listed. An empty set stands for ordinary dice.
DiceSet = tuple[Die, ...]


def whole_set(dice: DiceSet, count: int) -> DiceSet:
    """The dice for a game that is played with `count` of them."""
    if dice and len(dice) != count:
        listed = ", ".join(die.id for die in dice)
        raise SettingError("dice", f"these rules are played with {count} dice, and [{listed}] has {len(dice)}")
    kinds = {die.id: die for die in dice}
    for die in dice:
        if die != kinds[die.id]:
            raise SettingError("dice", f"two different dice have the id {die.id}")
    return dice or (ORDINARY,) * count
