import pytest

pytest.importorskip("espeakng_loader")

from declaim.text import spoken_words
from recipes.teachers.kokoro_phonemes import kokoro_phonemes


@pytest.mark.parametrize(
    ("language", "text", "as_misaki_gives_it"),
    [
        ("es", "Muchos reptiles.", "mˈuʧos repːtˈiles."),
        ("fr", "Vous avez un très beau sourire!", "vuz avˈez œ̃ tʁɛ bˈo suʁˈiʁ!"),
        ("it", "Frutta fresca ogni giorno.", "frˈutːa frˈeska ˌoɲɲɪ ʤˈorno."),
        ("pt", "Se precisar é só chamar!", "sy prˌesizˈaɾ ɛ sˈɔ ʃæmˈar!"),
    ],
)
def test_kokoro_gets_the_symbols_that_it_was_trained_on(language, text, as_misaki_gives_it):
    assert kokoro_phonemes(spoken_words(text, language=language)) == as_misaki_gives_it
