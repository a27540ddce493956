"""`declaim import`: a checkpoint, and perhaps its vocoder's, to a voice folder."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from declaim.audio.mel import mel_spectrogram
from declaim.core.speech import Delivery
from declaim.engine.vocoders import load_vocoder
from declaim.errors import UsageError
from declaim.importers.checkpoint import Settings
from declaim.importers.loading import Imported, load_checkpoint
from declaim.languages.en.samples import PASSAGE
from declaim.models.storage import save_model
from declaim.render.level import set_level
from declaim.render.voice import load_voice
from declaim.voices import Stored, find_vocoder, find_voice, list_voices
from declaim.voices.card import GRIFFIN_LIM, VOCODER_FOLDER, write_card
from declaim.voices.writing import adopt_vocoder, atomic_folder, check_replaceable


def import_checkpoint(
    path: Path, output: Path, vocoder: str | None, settings: Settings, *, int8: bool = True
) -> list[str]:
    """Write the folder, whole or not at all, and return what was recognised and assumed.

    `vocoder` is another checkpoint, or a vocoder's name or folder. Vocoders stay in float32, since
    their errors are heard directly.
    """
    check_replaceable(output)
    main = load_checkpoint(path, settings)
    card, notes = replace(main.card, name=output.name), main.notes
    if card.kind == "vocoder":
        if vocoder:
            raise UsageError(f"{path.name} is a vocoder itself; leave out --vocoder")
        with atomic_folder(output) as folder:
            save_model(main.model, card, folder, int8=False)
        return notes

    partner: Imported | Stored | None = None
    if vocoder and Path(vocoder).is_file():
        own = Settings(sigma=settings.sigma, denoising=settings.denoising)
        partner = load_checkpoint(Path(vocoder), own)
        Stored(output, replace(partner.card, name=Path(vocoder).name)).fitted_to(card)
        notes += partner.notes
    elif vocoder:
        partner = find_vocoder(vocoder).fitted_to(card)
    with atomic_folder(output) as folder:
        card = save_model(main.model, replace(card, vocoder=GRIFFIN_LIM), folder, int8=int8)
        if isinstance(partner, Imported):
            named = replace(partner.card, name=f"{card.name}-vocoder")
            save_model(partner.model, named, folder / VOCODER_FOLDER, int8=False)
            write_card(replace(card, vocoder=VOCODER_FOLDER), folder)
        else:
            partner = partner or _best_bundled_vocoder(folder)
            write_card(replace(card, vocoder=adopt_vocoder(partner, folder)), folder)
            notes.append(f"vocoder: {partner.card.name}")
        set_level(folder)
    return notes


def _best_bundled_vocoder(folder: Path) -> Stored:
    """Of the quick ones that fit, the one that is truest to the voice's mel; else Griffin-Lim."""
    spec = find_voice(folder).card.mel
    fitting = [
        find_vocoder(card.name)
        for card in list_voices()
        if card.architecture == "source-filter" and not card.mel.differences(spec)
    ]
    if not fitting:
        return find_vocoder(GRIFFIN_LIM)
    voice = load_voice(folder, guard=False)
    request = voice.request(next(voice.read(PASSAGE[0])), Delivery())
    mel = next(voice.synthesizer.acoustic.decode([request])).mel
    mel = np.pad(mel, ((4, 4), (0, 0)), "edge")

    def error(stored: Stored) -> float:
        samples = load_vocoder(stored).vocode(mel, np.random.default_rng(0))
        return float(np.abs(mel_spectrogram(samples, stored.card.mel) - mel)[mel > -7].sum())

    return min(fitting, key=error)
