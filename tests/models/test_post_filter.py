import math

import pytest

torch = pytest.importorskip("torch")

from declaim.models.post_filter import PostFilter

HZ = torch.linspace(0, 11025, 257)
DB = 20 / math.log(10)


def filtered(harmonic, noise):
    return (each[0, 0] for each in PostFilter(257, 22050)(harmonic[None, None], noise[None, None]))


def formant(hz):
    return (-0.5 * ((HZ - hz) / 250) ** 2).exp()


def test_an_upper_formant_is_deepened_and_a_low_one_is_not():
    harmonic = formant(600) + formant(3500)
    deepened, _ = filtered(harmonic, torch.zeros(257))
    change = deepened - harmonic
    assert change[formant(3500).argmax()] * DB > 1
    assert change[formant(4200).argmax()] < 0
    assert not change[HZ < 1500].any()


@pytest.mark.parametrize(("ratio_db", "cut_db"), [(5, 10.4), (-45, 0)])
def test_noise_is_cut_in_a_vowel_and_kept_in_a_hiss(ratio_db, cut_db):
    _, noise = filtered(torch.full((257,), ratio_db / DB), torch.zeros(257))
    assert (noise * DB).tolist() == pytest.approx([-cut_db] * 257, abs=0.15)


def test_the_level_of_a_frame_does_not_matter():
    torch.manual_seed(0)
    harmonic, noise = torch.randn(2, 257)
    for quiet, loud in zip(
        filtered(harmonic - 6, noise - 6), filtered(harmonic, noise), strict=True
    ):
        assert torch.allclose(quiet + 6, loud, atol=1e-4)
