import json

import pytest

pytest.importorskip("matplotlib")

from declaim.cli import main


@pytest.mark.parametrize(("voice", "heads"), [("clara", 0), ("tacotron2", 1), ("transformer", 16)])
def test_it_draws_and_scores_each_kind_of_voice(tmp_path, capsys, voice, heads):
    text, picture = "It costs $5. Is that too much?", tmp_path / "a.png"
    assert main(["inspect", text, "--voice", voice, "-o", str(picture), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert (summary["phrases"], len(summary["head_scores"]), summary["faults"]) == (2, heads, [])
    assert summary["diagonal_score"] > 0.6
    assert list(summary["seconds_per_second"]) == [
        "text",
        "encoder",
        "decoder",
        "postnet",
        "vocoder",
    ]
