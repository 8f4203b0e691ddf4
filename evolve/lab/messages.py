"""Messages as a page words them. They are written for the command line, whose settings a page does not have."""

import re

_RULES = {
    "target": "the target",
    "melds": "melds",
    "min_bank": "the least bank",
    "opening": "the least first bank",
    "farkle_penalty": "the farkle penalty",
    "penalty_after": "the farkles in a row",
    "score_floor": "lowest score",
}
_SETTING = r"\b(?:method|fitness|games?|deck|p\d_dice|dice_file|turn_limit|pool\.\w+|mlflow\.uri|rules\.players)="
# In their order: what a page can say in its own words, and then any other advice that names a setting.
_REWORDINGS = (
    (r"Give it others with p1_dice=.*", "Choose other dice for it."),
    (r"`farkle dice` lists them.*", "Each dice button lists the known ones."),
    (r"Name it on the command line.*", "A class can be named only when the lab is started."),
    (r"Raise turn_limit, (?:or )?lower", "Lower"),
    (r"\bturn_limit=(\d+)(?: turns)?", r"the limit of \1 turns"),
    (r"\bnot rules\.players=(\d+)", r"not \1"),
    (r"\brules\.farkle_penalty=(\w+)", r"a farkle penalty of \1"),
    *((rf"\brules\.{key}\b(?![:.]\S|:)", words) for key, words in _RULES.items()),
    (r"`optimal`", "optimal play"),
    (rf"(?<=\. )(?:Add|Choose|Give|Leave|Name|Set|Try|Use)\b(?:(?!\. ).)*{_SETTING}.*?(?:\. |$)", ""),
)


def for_page(message: str) -> str:
    for pattern, words in _REWORDINGS:
        message = re.sub(pattern, words, message)
    return message.rstrip()
