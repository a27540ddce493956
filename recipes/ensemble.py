"""Makes the shared model and its vocoder: `python -m recipes.ensemble --material FOLDER`.

Run it again to carry on where it stopped. Naming stages runs only those, on whatever has been
recorded so far. Kokoro speaks the opening parts, which hold every speaker. The mel head learns
from those, and sketches the next six times as fast. Only the spoken ones teach texture.
"""

import argparse
import logging
import os
import shutil
from dataclasses import replace
from pathlib import Path

from declaim.render.level import set_level
from declaim.training.alignment import Alignment
from declaim.training.features import load_features
from declaim.training.hardware import prepare_process
from declaim.training.loop import Budget
from declaim.training.plan import Plan
from declaim.training.preparation import Material
from declaim.training.process_group import ProcessGroup
from declaim.training.stages import Stages
from declaim.voices import Stored, find_vocoder
from declaim.voices.card import GRIFFIN_LIM, NOTICE_FILE, VOCODER_FOLDER, read_card, write_card
from declaim.voices.finding import BUNDLED, SHARED_MODEL, find
from declaim.voices.speakers import Speaker
from declaim.voices.writing import atomic_folder
from recipes.corpora import add_folders
from recipes.ensemble_recording import planned_parts, record_parts, recorded, train_mel_head
from recipes.sharpening import sharpen_voice
from recipes.speakers import DESCRIPTIONS, LANGUAGES, SPEAKERS
from recipes.voices import KOKORO_DATA
from recipes.voicing import voiced
from recipes.widening import widen

STAGES = ("record", "sketch", "acoustic", "vocoder", "bundle")
_SHARPENING = 0.3
_LICENCE = (
    "MIT, and CMU ARCTIC's, in NOTICE; these are weights, and not the original data. "
    "Teachers: Kokoro-82M, Apache-2.0; Piper's voice, MIT; LJ Speech, public domain."
)


def train_acoustic(plan: Plan, material: Material, start: Stored) -> None:
    """The speakers whom `start` knows carry on from their vectors."""
    heard = {name for clip in material.clips for name in clip.speakers or ()}
    vectors = {speaker.name: speaker.vector for speaker in start.card.speakers}
    speakers = tuple(
        Speaker(name, source.language, source.gender, vector=vectors.get(name, ()))
        for name, source in SPEAKERS.items()
        if name in heard
    )
    card = replace(start.card, name=SHARED_MODEL, speakers=speakers)
    stages = Stages(
        replace(plan, vocoder=find_vocoder(GRIFFIN_LIM)), ProcessGroup(), material, start
    )
    with atomic_folder(plan.output) as folder:
        stages.make_voice(card, folder, plan.budget)


def train_vocoder(plan: Plan, material: Material, start: Stored) -> None:
    card = replace(start.own_vocoder().card, name=f"{SHARED_MODEL}-vocoder")
    with atomic_folder(plan.output) as folder:
        Stages(plan, ProcessGroup(), material, start).make_vocoder(card, folder, plan.budget)


def with_samples(material: Material) -> list[Alignment]:
    return [each for each in material.alignments if len(load_features(each.clip.features).pcm)]


def taught(material: Material) -> list[Alignment]:
    """What Kokoro spoke whole. It is scarce, so the acoustic model meets it twice as often."""
    return [
        each
        for each in with_samples(material)
        if all(SPEAKERS[name].hours for name in each.clip.speakers or ())
    ]


def bundle(acoustic: Path, vocoder: Path, material: Path, speech: str) -> None:
    """Copy both into the package, with the voices that have a description, and their credits."""
    shutil.rmtree(BUNDLED / SHARED_MODEL, ignore_errors=True)
    folder = shutil.copytree(acoustic, BUNDLED / SHARED_MODEL)
    sharpen_voice(folder, _SHARPENING)
    shutil.copytree(vocoder, folder / VOCODER_FOLDER)
    data = (
        f"{speech}: synthetic speech, mostly by Kokoro-82M's voices, and recordings from CMU "
        "ARCTIC slt, by John Kominek and Alan W Black, and rhasspy's Kerstin (CC0). Before them, "
        f"the speech that clara learned from, by Kokoro and by Piper's en_US-ljspeech-medium. "
        f"{KOKORO_DATA}"
    )
    for place, suffix in {folder: "", folder / VOCODER_FOLDER: "-vocoder"}.items():
        card = replace(read_card(place), name=SHARED_MODEL + suffix, data=data, licence=_LICENCE)
        speakers = tuple(
            replace(speaker, description=DESCRIPTIONS[speaker.name])
            for speaker in voiced(card.speakers)
            if speaker.name in DESCRIPTIONS
        )
        write_card(replace(card, speakers=speakers, vocoder=card.vocoder and VOCODER_FOLDER), place)
        shutil.copyfile(material / "slt" / "COPYING", place / NOTICE_FILE)
    set_level(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("stages", nargs="*", metavar="STAGE", help=f"of {', '.join(STAGES)}; default: all")
    add("--languages", nargs="+", default=LANGUAGES, help="to record (default: all)")
    add(
        "--from", dest="start", default=SHARED_MODEL, help="a duration voice (default: %(default)s)"
    )
    add("--spoken", type=int, default=45, metavar="PARTS", help="default: %(default)s")
    add("--parts", type=int, default=180, help="spoken and sketched (default: %(default)s)")
    add("--minutes", type=float, default=120, help="for each of the two models")
    add("--device", default="cpu")
    add("--batch-scale", type=int, default=1)
    add("--adversarial", action="store_true", help="as for `declaim train`")
    add_folders(parser)
    given = parser.parse_args()
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    prepare_process(1)
    stages, work = given.stages or STAGES, given.work / SHARED_MODEL
    corpus = work / "corpus"

    def plan(stage: str) -> Plan:
        (work / f"{stage}.training").mkdir(exist_ok=True)
        settings = {name: getattr(given, name) for name in ("device", "batch_scale", "adversarial")}
        budget = Budget(seconds=60 * given.minutes)
        return Plan(corpus, work / stage, work / f"{stage}.training", budget, **settings)

    def record(count: int, sketch: bool) -> None:
        parts = enumerate(planned_parts(given.material, corpus)[:count])
        chosen = [index for index, part in parts if part[0].words[0].language in given.languages]
        record_parts(given.material, corpus, chosen, sketch, os.cpu_count() or 1, given.device)

    if "record" in stages:
        record(given.spoken, sketch=False)
    if "sketch" in stages:
        train_mel_head(corpus, given.device)
        record(given.parts, sketch=True)
    material, start = recorded(corpus), find(given.start)
    if "acoustic" in stages:
        wide = start if start.card.takes_speaker else widen(start, work / "widened")
        train_acoustic(plan("acoustic"), Material(material.alignments + taught(material)), wide)
    if "vocoder" in stages:
        train_vocoder(plan("vocoder"), Material(with_samples(material)), start)
    if "bundle" in stages:
        speech = f"{material.seconds / 60:.0f} minutes"
        bundle(work / "acoustic", work / "vocoder", given.material, speech)


if __name__ == "__main__":
    main()
