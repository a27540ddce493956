import pytest

torch = pytest.importorskip("torch")

from declaim.languages.en.pronunciation.guessing import LETTERS, Guesser, bundled_guesser
from declaim.training.letter_alignment import align
from recipes import letter_to_sound as recipe


@pytest.fixture(scope="module")
def held_out():
    training, held_out = recipe.split_dictionary()
    assert not training.keys() & held_out.keys()
    return held_out


def test_the_bundled_model_is_accurate_on_words_it_never_saw(held_out):
    plain, _ = recipe.accuracy(bundled_guesser(), dict(list(held_out.items())[::6]))
    assert plain >= 0.65


def test_letters_are_aligned_with_their_phones(held_out):
    aligned = align(
        {**dict(list(held_out.items())[::2]), "boxes": ("B", "AA1", "K", "S", "IH0", "Z")}
    )
    assert aligned["boxes"] == [("B",), ("AA1",), ("K", "S"), ("IH0",), ("Z",)]


@pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore:Exporting a model", "ignore:Converting a tensor"
)
def test_training_resumes_and_the_export_matches_the_network(held_out, tmp_path):
    entries = {word: phones for word, phones in held_out.items() if len(word) == 5}
    sounds, examples = recipe.make_examples(entries)
    trained, resumed = (recipe.LetterToSound(len(LETTERS), len(sounds), width=8) for _ in range(2))
    for model in (trained, resumed):
        recipe.train(model, examples, tmp_path / "checkpoint.pt", epochs=2)
    assert torch.equal(trained.sound.weight, resumed.sound.weight)

    recipe.export(resumed, sounds, tmp_path / "model.onnx")
    letters = torch.tensor([[LETTERS.index(letter)] for letter in "narrator"])
    outputs = Guesser(tmp_path / "model.onnx")._session.run(None, {"letters": letters.numpy()})
    for exported, defined in zip(outputs, resumed(letters), strict=True):
        assert torch.allclose(torch.from_numpy(exported), defined, atol=1e-2)
