import pytest

from declaim.core.script import Passage, Reading
from declaim.documents.formats.ssml.reader import read_ssml
from declaim.documents.manuscript import Writer
from declaim.errors import DocumentError


@pytest.fixture
def speak(load):
    return lambda body: load(f"<speak>{body}</speak>", "a.ssml")


def test_paragraphs_sentences_and_unknown_elements(load):
    loaded = load(
        '\n<?xml version="1.0"?><speak version="1.0" xml:lang="en-US"'
        ' xmlns="http://www.w3.org/2001/10/synthesis"><p><s>One</s><s>Two &amp; three!</s></p>'
        '<p><mark name="a"/>NOTE: '
        "<amazon:effect>un<emphasis>real</emphasis></amazon:effect>.</p></speak>",
        "a.xml",
    )
    assert loaded.texts == ["One. Two & three!", "NOTE: unreal."]


@pytest.mark.parametrize(
    ("attributes", "seconds"),
    [
        ('time="500ms"', 0.5),
        ('time="2s" strength="weak"', 2),
        ('strength="x-strong"', 1.25),
        ("", 0.75),
    ],
)
def test_breaks(speak, attributes, seconds):
    loaded = speak(f"One<break {attributes}/>two.<break {attributes}/><p>Three.</p>")
    first = loaded.paragraphs[0]
    assert loaded.texts == ["One two.", "Three."]
    assert [(x.span, x.reading, x.seconds) for x in first.hints] == [
        ((3, 4), Reading.PAUSE, seconds)
    ]
    assert first.pause_after == seconds


@pytest.mark.parametrize(
    ("tag", "attributes", "text", "reading", "value"),
    [
        ("sub", 'alias="mercury"', "Hg", Reading.ALIAS, "mercury"),
        ("say-as", 'interpret-as="characters"', "cat", Reading.CHARACTERS, ""),
        ("say-as", 'interpret-as="number"', "1984", Reading.CARDINAL, ""),
        ("say-as", 'interpret-as="ordinal"', "3", Reading.ORDINAL, ""),
        (
            "say-as",
            'interpret-as="date" format="dmy"',
            "1/2/2020",
            Reading.ALIAS,
            "February 1, 2020",
        ),
        ("phoneme", 'ph="təˈmɑːtəʊ"', "tomato", Reading.PHONES, "t ə m ˈɑː t əʊ"),
        ("phoneme", 'ph="t͡ʃɝt͡ʃ"', "church", Reading.PHONES, "tʃ ˈɝ tʃ"),
        ("phoneme", "alphabet='x-sampa' ph='pI\"kA:n'", "pecan", Reading.PHONES, "p ɪ k ˈɑː n"),
        ("phoneme", 'alphabet="cmu-arpabet" ph="r eh1 d"', "read", Reading.PHONES, "ɹ ˈɛ d"),
    ],
)
def test_hints(speak, tag, attributes, text, reading, value):
    loaded = speak(f"<p>First.</p>Say <{tag} {attributes}> {text} </{tag}>, please.")
    (hint,) = loaded.paragraphs[1].hints
    assert loaded.texts[1] == f"Say {text}, please."
    assert (loaded.at(hint.span), hint.reading, hint.value) == (text, reading, value)


def test_voices_and_rates(speak):
    loaded = speak('<voice name="Ann">Go <prosody rate="50%">slowly</prosody>.</voice> Done.')
    assert loaded.turns == [("Ann", "Go,"), ("Ann", "slowly."), (None, "Done.")]
    assert [(x.speed, x.pause_after) for x in loaded.paragraphs] == [(1, 0), (0.5, None), (1, None)]


def test_audio_is_never_opened(speak):
    loaded = speak('A<audio src="purr.wav"><desc>A cat</desc>purr</audio>here.')
    assert loaded.texts == ["A purr here."]
    assert [text for _, text in loaded.omitted] == ["purr.wav", "A cat"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<speak>\n<p>One</speak>", r"line 2, column \d+: .*mismatched tag.* inside <p>"),
        ("<speak>\nFish & chips</speak>", "line 2, column .*&amp;"),
        ("<speak>\nOne", "line 2, column .*inside <speak>"),
        ("\n<p>One</p>", "line 2: SSML begins with <speak>"),
        ('<speak>\n<break time="soon"/></speak>', 'line 2: "soon" is no length'),
        ('<speak>\n<prosody rate="warp">A</prosody></speak>', 'line 2: "warp" is no rate'),
        ('<speak>\n<phoneme ph="ʘa">A</phoneme></speak>', 'line 2: <phoneme> has "ʘ"'),
        (
            '<!DOCTYPE speak [<!ENTITY a "&b;&b;">]><speak>&a;</speak>',
            "line 1: entity declarations",
        ),
        ('<!DOCTYPE speak [<!ENTITY a SYSTEM "a.ssml">]><speak>&a;</speak>', "entity declarations"),
        ('<!DOCTYPE speak SYSTEM "a.dtd"><speak>&a;</speak>', "&a; is unknown"),
        pytest.param("<speak>" + "<s>" * 1000, "nested more than 200", id="deep"),
    ],
)
def test_mistakes_name_the_cause_and_the_place(load, text, message):
    with pytest.raises(DocumentError, match=message):
        load(text, "a.ssml")


@pytest.mark.parametrize(
    ("kind", "form", "text", "value"),
    [
        ("date", "yyyymmdd", "19600910", "September 10, 1960"),
        ("date", "mdy", "09101960", "September 10, 1960"),
        ("date", "", "196009??", "September 1960"),
        ("time", "hms24", "14.30.15", "14:30 and 15 seconds"),
        ("time", "ms", "1:01", "1 minute and 1 second"),
        ("fraction", "", "5+1/2", "5 1⁄2"),
        ("fraction", "", "24/7", "24⁄7"),
    ],
)
def test_say_as_writes_its_text_out(speak, kind, form, text, value):
    loaded = speak(f'<say-as interpret-as="{kind}" format="{form}">{text}</say-as>')
    assert [hint.value for hint in loaded.paragraphs[0].hints] == [value]


def test_emphasis_and_language_stay_within_the_paragraph():
    body = 'Say <emphasis level="strong">it</emphasis>: <lang xml:lang="fr">la mer</lang>.'
    (block,) = read_ssml(f"<speak>{body}</speak>", Writer()).blocks
    assert set(block.passages) == {Passage((4, 6), emphasis=2), Passage((8, 15), language="fr")}


def test_a_rate_and_a_strength_may_have_capitals(load):
    ssml = '<speak><prosody rate="Slow">Go.<break strength="Strong"/></prosody></speak>'
    assert [(x.speed, x.pause_after) for x in load(ssml, "a.ssml").paragraphs] == [(0.75, 1)]
