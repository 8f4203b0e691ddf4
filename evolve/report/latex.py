"""Any text as ASCII that LaTeX typesets, whatever its engine."""

import itertools
import re
import unicodedata


def _commands(letters: str, names: str, form: str) -> dict[str, str]:
    return {letter: form % name for letter, name in zip(letters, names.split(), strict=True)}


_CYRILLIC = (
    "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґўђјљњћџѕ",
    "a b v g d e yo zh z i ishrt k l m n o p r s t u f h c ch sh shch hrdsn ery sftsn erev yu ya ii yi ie gup ushrt "
    "dje je lje nje tshe dzhe dze",
)
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau upsilon "
_GREEK += "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_MATH = "geq leq neq approx pm times div cdot rightarrow leftarrow infty surd star "
_MATH += "heartsuit spadesuit clubsuit diamondsuit"
_LATIN = "ss ae AE oe OE o O l L i dj DJ dh DH th TH guillemotleft guillemotright"
_SIGNS = "backslash asciitilde asciicircum less greater bar asciigrave degree euro sterling section"
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328",
        "`'^~=u.\"rHvdcck",
        strict=True,
    )
)
_GREEK_ACCENTS = {"\u0301": r"\acute", "\u0308": r"\ddot"}
_WRITTEN = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "[": "{[}",  # after a row's end, these two would be read as its options
    "*": "{*}",
    **_commands("\\~^<>|`°€£§", _SIGNS, r"\text%s{}"),
    **_commands("–—“”‘’„", "endash emdash quotedblleft quotedblright quoteleft quoteright quotedblleft", r"\text%s{}"),
    **_commands("ßæÆœŒøØłŁıđĐðÐþÞ«»", _LATIN, r"\%s{}"),
    **_commands("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK, r"$\%s$"),
    **_commands("οΑΒΕΖΗΙΚΜΝΟΡΤΧ−⁄", "$o$ A B E Z H I K M N O P T X $-$ /", "%s"),
    **_commands("≥≤≠≈±×÷·→←∞√★♥♠♣♦", _MATH, r"$\%s$"),
    **_commands(*_CYRILLIC, r"\cyr%s{}"),
    **_commands(_CYRILLIC[0].upper(), _CYRILLIC[1].upper(), r"\CYR%s{}"),
}


def _written(character: str) -> str:
    """A character that LaTeX's own fonts lack shows as its number, so that names stay apart."""
    if character in _WRITTEN or (character.isascii() and character.isprintable()):
        return _WRITTEN.get(character, character)
    if character.isspace():
        return " "
    parts = unicodedata.normalize("NFKD", character)
    if parts[1:] and set(parts[1:]) <= set(_ACCENTS):
        text = _written(parts[0])
        for mark in parts[1:]:
            if text.startswith("$"):
                text = f"${_GREEK_ACCENTS.get(mark, '')}{{{text.strip('$')}}}$"
            else:
                text = f"\\{_ACCENTS[mark]}{{{text}}}"
        return text
    return f"(U+{ord(character):04X})" if parts == character else "".join(map(_written, parts))


def _encoding(written: str) -> str:
    """Return the font encoding that has this letter, if the usual one does not."""
    if "\\cyr" in written.lower():
        return "T2A"
    return "T1" if re.search(r"\\(k\{|dj|dh|th\{|guillemot)", written.lower()) else ""


def latex_text(text: object) -> str:
    runs = itertools.groupby(map(_written, unicodedata.normalize("NFC", str(text))), _encoding)
    parts = (f"{{\\fontencoding{{{key}}}\\selectfont {''.join(run)}}}" if key else "".join(run) for key, run in runs)
    return re.sub("-(?=-)", "-{}", "".join(parts))


def latex_command(line: str) -> str:
    """Keep a command's quotes straight, so that it can be copied, and let a long list break after its commas."""
    typed = r"\textquotesingle{}".join(map(latex_text, line.split("'"))).replace(",", r",\allowbreak{}")
    return rf"\begin{{flushleft}}\ttfamily\small {typed}\end{{flushleft}}"


def latex_file(lines: list[str], *packages: str) -> str:
    """Begin with a comment that says what the preamble must load."""
    needs = [f"\\usepackage{{{','.join(packages)}}}"] if packages else []
    if any("{T2A}" in line for line in lines):
        needs.append(r"\usepackage[T2A,T1]{fontenc}")
    return "".join(f"{line}\n" for line in [*(f"% Needs {each}" for each in needs), *lines])
