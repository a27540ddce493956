import pytest

torch = pytest.importorskip("torch")

from declaim.models.storage import load_model
from declaim.voices.finding import SHARED_MODEL, find
from recipes.sharpening import sharpen


@torch.no_grad()
def test_sharpening_deepens_the_envelope_and_leaves_the_recurrence_and_pitch_alone():
    model = load_model(find(SHARED_MODEL))
    torch.manual_seed(0)
    contexts = 0.3 * torch.randn(1, 6, model.sizes.decoder)

    def decoded():
        return model.decoder(contexts, model.decoder.run_free(contexts), dropout=False)

    frames, detail = decoded()
    sharpen(model, 0.3)
    sharper, same_detail = decoded()
    assert torch.allclose(same_detail, detail, atol=1e-3)
    assert torch.allclose(sharper[..., -1], frames[..., -1], atol=1e-3)
    assert (sharper[..., :-1].std(-1) > frames[..., :-1].std(-1)).all()
