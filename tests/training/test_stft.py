import pytest

torch = pytest.importorskip("torch")

from declaim.training.objectives.stft import StftResolution


def test_the_gradient_is_the_one_that_pytorch_finds():
    torch.manual_seed(0)
    samples, window = torch.randn(2, 1024, requires_grad=True), torch.hann_window(128)
    analysis = StftResolution(22050, 128, 20)(samples)
    plain = torch.view_as_real(torch.fft.rfft(samples.unfold(1, 128, 32) * window / window.norm()))
    weights = torch.randn_like(plain)

    def gradient(spectra, power):
        return torch.autograd.grad((spectra * weights).sum() + power.sum(), samples)[0]

    expected = gradient(plain, plain.square().sum(-1))
    torch.testing.assert_close(
        gradient(analysis.spectra, analysis.power), expected, atol=1e-3, rtol=1e-3
    )
