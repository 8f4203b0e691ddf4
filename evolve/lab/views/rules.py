"""An editor for house rules. Whenever its fields make valid rules, those are the tab's rules."""

from functools import partial

from nicegui import ui

from engine.farkle.patterns import standard_form
from engine.farkle.rules import Rules
from evolve.files import schema
from evolve.files.write import file_name
from evolve.lab.lines import Line
from evolve.lab.pickers import file_button, rules_picker
from evolve.lab.rules_draft import Draft, FieldError, draft_of, uploaded_rules
from evolve.lab.rules_form import form
from evolve.lab.rules_sheet import draw_melds, draw_sentences
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import (
    FIELD,
    CommandLine,
    Mishap,
    Notice,
    box,
    button,
    icon_button,
    panel,
    quiet_button,
    select,
    table,
)
from evolve.output.rules_text import pattern_words, throw_counts
from evolve.output.terminal import percent
from evolve.settings.overrides import override
from evolve.settings.rules import in_force, rules_text, rules_words, setup_fields
from evolve.settings.shipped import options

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
        self._tab = tab
        self._is_busy = False  # whether the view itself is changing the fields or the rules
        self._fields: dict[str, ui.input | ui.select] = {}
        self._rows: dict[ui.element, tuple[ui.input, ui.input, ui.label]] = {}
        self._files = tab.kept("rules.files", dict[str, Rules]())
        # By the title of each table that was edited: its fields, and the rules in play when they were last seen.
        self._drafts = tab.kept("rules.drafts", dict[str, tuple[Draft, Rules]]())
        self._shown: tuple[str, Rules] | None = None
        with box("toolbar top-aligned"):
            rules_picker(tab, "Start from")
            # Every name is offered in the list of rules, so it counts only once it is finished.
            self._fields["name"] = ui.input("Name").props(f"{FIELD} no-error-icon").on("change", self._edited)
            box("gap")
            self._revert = button("Revert", "undo", self._start_afresh)
            load = file_button("Load a rules file", self._read_file, self._use, lambda text: self._unread.show(text))
            load.props("outline no-caps", remove="flat dense round").classes(remove="quiet").set_text("Load")
            self._save = button("Save", "download", self._download)
        self._unread = Mishap()
        self._problem = Notice("problem").classes("pinned")
        with box("editor"):
            with panel("Melds"):
                self._add_fields(of_melds=True)
                ui.label("A meld worth 0 does not exist.").classes("hint")
                self._patterns = box("patterns")
                quiet_button("Add a meld by pattern", "add", self._add_empty_row).props("data-focus=1 data-once")
                ui.label(_ABOUT_PATTERNS).classes("hint")
            with panel("What scores", "preview"):
                self._melds = box()
            with panel("The game"):
                self._add_fields(of_melds=False)
                ui.label("A farkle penalty is a number of points, or “all”.").classes("hint")
            with panel("How it is played", "preview"):
                self._play = box("sentences")
        self._command = CommandLine()
        tab.changed.follow(self._follow_settings)

    def _add_fields(self, of_melds: bool) -> None:
        made: ui.input | ui.select
        with box("fields"):
            for key, field in form().items():
                if field.is_of_melds == of_melds and key not in ("name", "melds"):  # which have controls of their own
                    made = select(field.label, field.choices) if field.choices else _text_field(field.label)
                    made.props("inputmode=numeric" if field.is_count else "").classes("wide" if field.has_words else "")
                    made.props["title"] = f"{key}: {field.about}" if field.about else key
                    self._fields[key] = made.on_value_change(self._edited)

    def _add_row(self, pattern: str, points: str) -> ui.input:
        with self._patterns, box("pattern") as row:
            fields = [
                _text_field(*each).on_value_change(self._edited) for each in (("Pattern", pattern), ("Points", points))
            ]
            icon_button("Remove this meld", "delete_outline", partial(self._remove_row, row)).props("data-once")
            self._rows[row] = fields[0], fields[1], ui.label().classes("hint")
        return fields[0]

    def _add_empty_row(self) -> None:
        self._add_row("", "").props("autofocus")

    def _remove_row(self, row: ui.element) -> None:
        del self._rows[row]
        self._edited()
        row.delete()

    def _fill(self, draft: Draft) -> None:
        self._is_busy = True
        for key, text in draft.settings.items():
            self._fields[key].value = text
        self._rows.clear()
        self._patterns.clear()
        for meld in draft.melds:
            self._add_row(*meld)
        self._is_busy = False

    def _check(self, draft: Draft) -> Rules | None:
        """Return the draft's rules, or show their problem and mark the field that has it."""
        rules, key, problem = None, "", ""
        try:
            rules = draft.rules()
        except FieldError as error:
            key, problem = error.key, f"{error}\nUntil that is corrected, the last valid rules stay in play."
        self._problem.show(problem)
        self._save.set_enabled(not problem)
        self._revert.set_visibility(bool(problem))
        for each, field in self._fields.items():
            field.props["aria-invalid"] = str(each == key).lower()
            field.set_visibility(each not in _FLAT or each == key or draft.settings["of_a_kind"] == "flat")
        for pattern, _, words in self._rows.values():
            words.text = _in_words(pattern.value or "")
        return rules

    def _edited(self) -> None:
        if not self._is_busy:
            melds = tuple((pattern.value or "", points.value or "") for pattern, points, _ in self._rows.values())
            self._unread.show()
            self._take(Draft({key: field.value or "" for key, field in self._fields.items()}, melds))

    def _take(self, draft: Draft) -> None:
        """Keep what stands in the fields, and play by it if it is valid."""
        tab, drafts = self._tab, dict(self._drafts.value)
        drafts.pop(tab.rule_sets.title, None)  # an edit may make another table of it
        # The fields leave out inherited patterns that need more dice. Merely showing them is no edit.
        if (rules := self._check(draft)) and rules != in_force(tab.setup.rules):
            self._is_busy = True
            tab.edit_rules(rules)
            self._is_busy = False
        self._drafts.set(drafts | {tab.rule_sets.title: (draft, tab.setup.rules)})
        if self._shown != (shown := (tab.rule_sets.title, tab.setup.rules)):
            self._shown = shown
            self._draw()

    def _follow_settings(self) -> None:
        title, rules = self._tab.rule_sets.title, self._tab.setup.rules
        if not self._is_busy and self._shown != (title, rules):
            draft, before = self._drafts.value.get(title, (draft_of(rules), rules))
            self._fill(draft := draft.following(before, rules))
            self._take(draft)

    def _start_afresh(self) -> None:
        """Put the rules in play into the fields, in place of whatever was typed."""
        self._fill(draft := draft_of(self._tab.setup.rules))
        self._unread.show()
        self._take(draft)

    def _use(self, rules: Rules) -> None:
        self._is_busy = True
        self._tab.set_rules(rules)
        self._start_afresh()

    def _read_file(self, name: str, content: bytes) -> Rules:
        rules = uploaded_rules(name := schema.label(name), content, self._files.value)
        self._files.set(self._files.value | {name: rules})
        return rules

    def _download(self) -> None:
        self._edited()
        if not self._problem.text:
            rules = self._tab.setup.rules
            ui.download.content(rules_text(rules), f"{file_name(self._tab.rule_sets.title)}.yaml", "application/yaml")

    def _draw(self) -> None:
        setup = self._tab.setup
        rules, counts = setup.rules, throw_counts(setup.rules)
        with self._melds.clear():
            draw_melds(rules)
        with self._play.clear():
            draw_sentences(rules)
            columns = ["Dice thrown", "Farkle", "Win at once"][: 3 if any(wins for _, _, wins, _ in counts) else 2]
            rows = [
                [dice, percent(farkles / ways), f"{100 * wins / ways:.3g}%"][: len(columns)]
                for dice, farkles, wins, ways in counts
            ]
            table(columns, rows).classes("chances")
        name = [] if rules.name in options("rules") else [override("rules.name", rules.name)]
        self._command.show(Line.of("rules", {}, *rules_words(setup_fields(setup) | {"endgame": True}), *name))
