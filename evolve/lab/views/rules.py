"""An editor for house rules. Whenever its fields make valid rules, those are the tab's rules."""

import re
from collections.abc import Mapping
from functools import partial

from nicegui import ui

from engine.errors import UserError
from engine.farkle.patterns import standard_form
from engine.farkle.rules import MOST_PLAYERS, Rules
from engine.farkle.scoring import farkle_counts, win_counts
from evolve.files import schema
from evolve.files.write import file_name
from evolve.lab.pickers import file_button
from evolve.lab.reproduce import command_line
from evolve.lab.rules_draft import Draft, draft_of, uploaded_rules
from evolve.lab.rules_sheet import draw_melds, draw_sentences
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import FIELD, Command, Notice, box, button, icon_button, panel, quiet_button, select, table
from evolve.output.rules_text import pattern_words
from evolve.output.terminal import percent
from evolve.settings.overrides import override
from evolve.settings.rules import rules_text, rules_words, setup_fields
from evolve.settings.shipped import options

_MELDS = {
    "single_one": "A single 1",
    "single_five": "A single 5",
    "triple_ones": "1-1-1",
    "triple_per_pip": "Other triples, × face",
    "of_a_kind": "Four, five and six alike",
    "flat_four": "Four alike",
    "flat_five": "Five alike",
    "flat_six": "Six alike",
    "low_straight": "1-2-3-4-5",
    "high_straight": "2-3-4-5-6",
    "full_straight": "1-2-3-4-5-6",
    "three_pairs": "Three pairs",
    "four_plus_pair": "Four and a pair",
    "two_triples": "Two triples",
    "no_meld": "All dice, no meld",
}
_TURN = {
    "dice": "Dice",
    "min_bank": "Least bank",
    "opening": "Least first bank",
    "keep": "Dice to keep",
    "hot_dice": "Hot dice",
}
_PENALTY = {
    "farkle_penalty": "Points lost, or “all”",
    "penalty_after": "Farkles in a row",
    "score_floor": "Lowest score, if any",
}
_GAME = {
    "target": "Target",
    "players": "Players",
    "head_start": "Head start a seat",
    "ending": "Once the target is reached",
    "instant_win": "Patterns that win at once",
}
_LABELS = {"name": "Name", "melds": "Melds by pattern"} | _MELDS | _TURN | _PENALTY | _GAME
_WORDED = {
    "of_a_kind": {
        "double": "the triple × 2, 4 and 8",
        "add": "the triple × 2, 3 and 4",
        "flat": "values of their own",
        "none": "no meld of their own",
    },
    "keep": {"any": "any melds", "all": "as many as can score"},
    "hot_dice": {"may_bank": "may be banked", "must_throw": "must be thrown"},
    "ending": {
        "equal_turns": "the round is finished",
        "final_round": "everyone else has one turn",
        "immediate": "the game ends",
    },
}
_COUNTED = {"dice": range(5, 7), "penalty_after": range(1, 7), "players": range(2, MOST_PLAYERS + 1)}
_TEXTS = ("name", "farkle_penalty", "score_floor", "instant_win")  # for which a phone's number pad lacks keys
_FLAT = ("flat_four", "flat_five", "flat_six")
_ABOUT_PATTERNS = (
    "A pattern is digits for given faces, such as 12345, or letters for any faces, such as aaabb. Its points replace "
    "those above. Letters may have six values, for a = 1 to 6: 400, 200, 300, 400, 500, 600."
)


def _text_field(label: str, value: str = "") -> ui.input:
    # The pause keeps a half-typed number from becoming the rules of every view.
    return ui.input(label, value=value).props(f"{FIELD} no-error-icon debounce=250 autocapitalize=off")


def _in_words(pattern: str) -> str:
    try:
        return pattern_words(standard_form(pattern))
    except ValueError:
        return ""


class RulesView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._tab, self._filling = tab, False
        self._fields: dict[str, ui.input | ui.select] = {}
        self._rows: dict[ui.element, tuple[ui.input, ui.input, ui.label]] = {}
        self._files = tab.kept("rules.files", dict[str, Rules]())
        # The fields, and the last valid rules that they made.
        self._draft = tab.kept("rules.draft", (draft_of(tab.setup.rules), tab.setup.rules))
        with box("toolbar top-aligned"):
            self._base = select("Start from", list(tab.rule_sets), tab.rule_set, lambda to: self._start_from(to.value))
            # Every name is offered in the list of rules, so it counts only once it is finished.
            self._fields["name"] = ui.input("Name").props(f"{FIELD} no-error-icon").on("change", self._edited)
            box("gap")
            self._revert = button("Revert", "undo", lambda: self._take(tab.setup.rules))
            load = file_button(
                "Load a rules file",
                self._read_file,
                self._use_file,
                lambda text: self._unread.show(text),
            )
            load.props("outline no-caps", remove="flat dense round").classes(remove="quiet").set_text("Load")
            self._save = button("Save", "download", self._download)
        self._unread = Notice("problem")
        self._problem = Notice("problem").classes("pinned")
        with box("editor"):
            with panel("Melds"):
                self._add_fields(_MELDS)
                ui.label("A meld worth 0 does not exist.").classes("hint")
                self._patterns = box("patterns")
                quiet_button("Add a meld by pattern", "add", self._add_empty_row).props("data-focus=1")
                ui.label(_ABOUT_PATTERNS).classes("hint")
            with panel("What scores", "preview"):
                self._melds = box()
            with panel():
                for title, labels in (("A turn", _TURN), ("Penalty for farkles", _PENALTY), ("The game", _GAME)):
                    ui.label(title).classes("heading")
                    self._add_fields(labels)
                self._fields["instant_win"].props('placeholder="such as 111111, aabbcc"')
            with panel("How it is played", "preview"):
                self._play = box("sentences")
        self._command = Command()
        self._fill(self._draft.value[0])
        self._check(self._draft.value[0])
        self._draw()
        self._follow_settings()
        tab.changed.subscribe(self._follow_settings)

    def _add_fields(self, labels: Mapping[str, str]) -> None:
        with box("fields"):
            for key, label in labels.items():
                if choices := _WORDED.get(key) or [str(count) for count in _COUNTED.get(key, ())]:
                    self._fields[key] = select(label, choices).classes("double" * (key in _WORDED))
                else:
                    self._fields[key] = _text_field(label).props("" if key in _TEXTS else "inputmode=numeric")
                self._fields[key].classes(f"setting-{key}").props(f"title={key}").on_value_change(self._edited)

    def _add_row(self, pattern: str, points: str) -> ui.input:
        with self._patterns, box("pattern") as row:
            fields = [
                _text_field(*each).on_value_change(self._edited) for each in (("Pattern", pattern), ("Points", points))
            ]
            icon_button("Remove this meld", "delete_outline", partial(self._remove_row, row))
            self._rows[row] = fields[0], fields[1], ui.label().classes("hint")
        return fields[0]

    def _add_empty_row(self) -> None:
        self._add_row("", "").props("autofocus")

    def _remove_row(self, row: ui.element) -> None:
        del self._rows[row]
        self._edited()
        row.delete()

    def _fill(self, draft: Draft) -> None:
        self._filling = True
        for key, text in draft.settings.items():
            self._fields[key].value = text
        self._rows.clear()
        self._patterns.clear()
        for meld in draft.melds:
            self._add_row(*meld)
        self._filling = False

    def _check(self, draft: Draft) -> Rules | None:
        """Return the draft's rules, or show their problem and mark the field that has it."""
        rules, key, problem = None, "", ""
        try:
            rules = draft.rules()
        except UserError as error:
            key = re.split(r"\W", problem := str(error))[0]
            problem = _LABELS.get(key, key) + re.sub(r"^\.", " ", problem.removeprefix(key))
        self._problem.show(*[problem, "Until that is corrected, the last valid rules stay in play."] * bool(problem))
        self._save.set_enabled(not problem)
        self._revert.set_visibility(bool(problem))
        for each, field in self._fields.items():
            field.props["aria-invalid"] = str(each == key).lower()
            field.set_visibility(each not in _FLAT or each == key or draft.settings["of_a_kind"] == "flat")
        for pattern, _, words in self._rows.values():
            words.text = _in_words(pattern.value or "")
        return rules

    def _edited(self) -> None:
        if self._filling:
            return
        melds = tuple((pattern.value or "", points.value or "") for pattern, points, _ in self._rows.values())
        draft = Draft({key: field.value or "" for key, field in self._fields.items()}, melds)
        rules = self._check(draft) or self._tab.setup.rules
        self._draft.set((draft, rules))
        self._unread.show()
        if rules != self._tab.setup.rules:
            self._tab.set_rules(rules)
            self._draw()

    def _take(self, rules: Rules) -> None:
        """Put these rules into the fields, in place of whatever was typed."""
        self._draft.set((draft := draft_of(rules), rules))
        self._fill(draft)
        self._check(draft)
        self._draw()

    def _follow_settings(self) -> None:
        tab = self._tab
        if (self._base.options, self._base.value) != (list(tab.rule_sets), tab.rule_set):
            self._base.set_options(list(tab.rule_sets), value=tab.rule_set)
        if tab.setup.rules != self._draft.value[1]:
            self._take(tab.setup.rules)

    def _start_from(self, name: str) -> None:
        if name != self._tab.rule_set:
            self._use(self._tab.rule_sets[name])

    def _use(self, rules: Rules) -> None:
        self._tab.set_rules(rules)
        self._take(rules)

    def _read_file(self, name: str, content: bytes) -> str:
        rules = uploaded_rules(name := schema.label(name), content, self._files.value)
        self._files.set(self._files.value | {name: rules})
        return name

    def _use_file(self, name: str) -> None:
        self._use(self._files.value[name])

    def _download(self) -> None:
        self._edited()
        if not self._problem.text:
            rules = self._tab.setup.rules
            ui.download.content(rules_text(rules), f"{file_name(rules.name)}.yaml", "application/yaml")

    def _draw(self) -> None:
        setup = self._tab.setup
        rules, wins = setup.rules, win_counts(setup.rules.melds)
        with self._melds.clear():
            draw_melds(rules)
        with self._play.clear():
            draw_sentences(rules)
            columns = ["Dice thrown", "Farkle", *["Win at once"] * any(wins.values())]
            rows = [
                [dice, percent(farkles / 6**dice), f"{100 * wins[dice] / 6**dice:.3g}%"][: len(columns)]
                for dice, farkles in farkle_counts(rules.melds).items()
            ]
            table(columns, rows).classes("chances")
        name = [override("rules.name", rules.name)] * (rules.name not in options("rules"))
        self._command.show(command_line("rules", {}, *rules_words(setup_fields(setup) | {"endgame": True}), *name))
