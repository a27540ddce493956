"""Fonts that show other signs in place of letters."""

_SYMBOL = dict(
    zip(
        [*range(0x20, 0x7F), *range(0xA0, 0xE6), 0xF1, 0xF2],
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⟩∫",
        strict=True,
    )
)
_WINGDINGS = dict(
    zip(b" \xfb\xfc\xfd\xfe\xa8oqJL\xdf\xe0\xe1\xe2\xe7\xe8", " ✗✓☒☑☐☐☐☺☹←→↑↓←→", strict=True)
)
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings 2": dict(zip(b" OPQRST\xa3", " ✗✓☒☑☒☒☐", strict=True)),
    "webdings": dict(zip(b" ar", " ✓✗", strict=True)),
}


def decode(text: str, font: str) -> str:
    """The characters that text stands for in a font. An ornament becomes a bullet."""
    signs = _FONTS.get(font.lower())
    if signs is None:
        return text
    # Word stores the font's codes as they are, or in the private use area from U+F000.
    return "".join(
        signs.get(ord(x) % 0x100, "•") if ord(x) >> 8 in (0, 0xF0) and x not in "µ×÷\xa0\n" else x
        for x in text
    )
