import html
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from declaim.core.script import Phrase
from declaim.core.speech import TimedWord
from declaim.errors import OutputError, UsageError
from declaim.output.subtitles import check_subtitles, open_subtitles


def subtitles(path, text, spans=None, *, speaker=None, word_times=False, pace=0.25):
    spans = spans or [match.span() for match in re.finditer(r"\w+", text)]
    words = [TimedWord("", 3600 + i * pace, 3600 + (i + 1) * pace, s) for i, s in enumerate(spans)]
    with open_subtitles(path, word_times=word_times) as writer:
        writer.add(text, Phrase(text, (0, len(text)), (), speaker=speaker), words)
    return path.read_bytes().decode()


def cues(content):
    """The timing line and the text lines of each cue."""
    blocks = [block.split("\n") for block in content.split("\n\n")[:-1] if block != "WEBVTT"]
    blocks = [block[1:] if block[0].isdigit() else block for block in blocks]
    return [(block[0], block[1:]) for block in blocks]


def test_srt_keeps_the_writers_spelling(tmp_path):
    content = subtitles(tmp_path / "a.SRT", "“Pay\n$5!”", [(1, 4), (5, 7), (5, 7)])
    assert content == "1\n01:00:00,000 --> 01:00:00,750\n“Pay $5!”\n\n"


def test_webvtt_names_the_speaker_and_times_each_written_word(tmp_path):
    spans = [(0, 3), (4, 6), (7, 14), (4, 6), (15, 18)]  # Pay five million dollars now.
    content = subtitles(
        tmp_path / "a.vtt", "Pay $5 million—now.", spans, speaker="A&B\n-->", word_times=True
    )
    assert content == (
        "WEBVTT\n\n01:00:00.000 --> 01:00:01.250\n"
        "<v A&amp;B --&gt;>Pay <01:00:00.250>$5 <01:00:00.475>million—<01:00:01.000>now.\n\n"
    )


def test_cues_and_lines_break_where_the_sense_does(tmp_path):
    text = (
        "When the lamps had been lit in the square, we walked down to the harbour; "
        "the boats were all in and the gulls had gone to the roof of the market."
    )
    assert [lines for _, lines in cues(subtitles(tmp_path / "a.srt", text))] == [
        ["When the lamps had been lit in the square,", "we walked down to the harbour;"],
        ["the boats were all in and the gulls", "had gone to the roof of the market."],
    ]


def test_slow_speech_gets_shorter_cues(tmp_path):
    content = subtitles(tmp_path / "a.srt", "One two three four, five six seven eight.", pace=1.5)
    assert len(cues(content)) == 2


def test_markup_stays_text(tmp_path):
    text = "a --> <b>b</b> & {\\an8}\n\nc\\N 1 < 2"
    [(_, webvtt)] = cues(subtitles(tmp_path / "a.vtt", text))
    [(_, srt)] = cues(subtitles(tmp_path / "a.srt", text))
    assert webvtt == ["a --&gt; &lt;b&gt;b&lt;/b&gt; &amp; {\\an8} c\\N 1 &lt; 2"]
    assert srt == ["a --＞ ＜b＞b＜/b＞ & ｛＼an8｝ c＼N 1 < 2"]


PIECES = [*"a the and 12 x, . — -- > < & { } \\ é".split(), "w" * 50, " ", " ", " ", "\n\n"]


@settings(max_examples=60)
@given(
    text=st.lists(st.sampled_from(PIECES), max_size=80).map(lambda parts: "a" + "".join(parts)),
    suffix=st.sampled_from([".vtt", ".srt"]),
    pace=st.sampled_from([0, 0.3, 9]),
)
def test_any_text_gives_orderly_cues_that_lose_nothing(tmp_path_factory, text, suffix, pace):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    found = cues(subtitles(path, text, pace=pace, word_times=suffix == ".vtt"))
    shown, last = "", ""
    for timing, lines in found:
        start, end = timing.split(" --> ")
        tagged = re.findall(r"<(01:.*?)>", "".join(lines))
        assert last <= start and [start, *tagged, end] == sorted({start, *tagged, end})
        assert 1 <= len(lines) <= 2 and not any("-->" in line for line in lines)
        if suffix == ".vtt":
            lines = [html.unescape(re.sub("<.*?>", "", line)) for line in lines]
        assert all(0 < len(line) <= 42 for line in lines)
        shown, last = shown + "".join(lines), end
    assert unicodedata.normalize("NFKC", shown).replace(" ", "") == "".join(text.split())


def test_an_interrupted_run_leaves_no_file(tmp_path):
    with pytest.raises(KeyboardInterrupt), open_subtitles(tmp_path / "a.vtt"):
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_what_cannot_be_written_is_refused_first(tmp_path):
    with pytest.raises(UsageError, match=r"\.vtt or \.srt"):
        check_subtitles(tmp_path / "a.txt")
    with pytest.raises(UsageError, match="word times"):
        check_subtitles(tmp_path / "a.srt", word_times=True)
    with pytest.raises(OutputError, match="no folder"):
        check_subtitles(tmp_path / "none" / "a.vtt")
