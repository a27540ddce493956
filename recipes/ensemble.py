"""Makes the shared model and its vocoder: `python -m recipes.ensemble --material FOLDER`.

Run it again to carry on where it stopped. Naming stages runs only those.
"""

from dataclasses import replace
from pathlib import Path

from declaim.training.plan import Plan
from declaim.training.presets import new_card
from declaim.training.process_group import ProcessGroup
from declaim.training.stages import Stages
from declaim.voices import find_vocoder
from declaim.voices.card import GRIFFIN_LIM
from declaim.voices.finding import SHARED_MODEL, find
from declaim.voices.speakers import Speaker
from declaim.voices.writing import atomic_folder
from recipes.ensemble_recording import recorded
from recipes.speakers import LANGUAGES, SPEAKERS

EVERYONE = set(SPEAKERS)


def train_voices(plan: Plan, names: set[str]) -> None:
    """Train the acoustic model on these speakers. Those whom `plan.start` knows carry on."""
    start = find(plan.work.with_name(plan.start)) if plan.start else None
    vectors = {each.name: each.vector for each in start.card.speakers} if start else {}
    speakers = tuple(
        Speaker(name, source.language, source.gender, vector=vectors.get(name, ()))
        for name, source in SPEAKERS.items()
        if name in names
    )
    card = new_card("tacotron2", "duration", "compact")
    card = replace(card, name=SHARED_MODEL, speakers=speakers, languages=LANGUAGES)
    plan = replace(plan, vocoder=find_vocoder(GRIFFIN_LIM))
    with atomic_folder(plan.output) as folder:
        stages = Stages(plan, ProcessGroup(), recorded(plan.dataset, names), start)
        stages.make_voice(card, folder, plan.budget)


def train_vocoder(plan: Plan, start: Path) -> None:
    stored = find_vocoder(start)
    with atomic_folder(plan.output) as folder:
        stages = Stages(plan, ProcessGroup(), recorded(plan.dataset, EVERYONE), stored)
        stages.make_vocoder(
            replace(stored.card, name=f"{SHARED_MODEL}-vocoder"), folder, plan.budget
        )
