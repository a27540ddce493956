import pytest

import declaim

SENTENCES = [
    "The ferry leaves at noon, so bring a coat.",
    "Who left the garden gate open last night?",
    "Six brown foxes crossed the frozen lake.",
    "She measured the flour, then added some milk.",
    "Nobody knew where the old road would end.",
    "Please join us for a walk along the shore.",
    "A heavy shower kept the children indoors.",
    "Is this the right platform for the early train?",
]


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    """A few sentences in the default voice, in the LJ Speech layout."""
    folder, voice = tmp_path_factory.mktemp("dataset"), declaim.load_voice()
    (folder / "wavs").mkdir()
    for index, sentence in enumerate(SENTENCES):
        voice.say(sentence).save(folder / "wavs" / f"{index}.wav")
    lines = [f"{index}|{sentence}\n" for index, sentence in enumerate(SENTENCES)]
    (folder / "metadata.csv").write_text("".join(lines))
    return folder


@pytest.fixture(scope="session")
def material(dataset, tmp_path_factory):
    pytest.importorskip("torch")
    from declaim.training.preparation import prepare

    return prepare(dataset, tmp_path_factory.mktemp("features"))
