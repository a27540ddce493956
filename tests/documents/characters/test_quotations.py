from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from declaim.documents import parse_plain_text
from declaim.text import read_script


def speech(text):
    script = parse_plain_text(text, speakers=["Dialogue"])
    passages = (each for c in script.chapters for part in c.paragraphs for each in part.passages)
    return [text[slice(*each.span)].strip() for each in passages if each.speaker == "dialogue"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('"Come in," she said, "and sit."', ['"Come in,"', '"and sit."']),
        ("He said, “Don’t ‘dear’ me.” Then he left.", ["“Don’t ‘dear’ me.”"]),
        (
            "'I can't,' he said. 'The boys' hats are wet.'",
            ["'I can't,'", "'The boys' hats are wet.'"],
        ),
        ("‘’Tis late,’ said Ann, ‘and I’m goin’ home.’", ["‘’Tis late,’", "‘and I’m goin’ home.’"]),
        ("'He said \"never\" twice,' said Tom.", ["'He said \"never\" twice,'"]),
        ("‘Come here’, she said.", ["‘Come here’"]),
        ('"One.\n\n"Two.\n\n"Three," he said.', ['"One.', '"Two.', '"Three,"']),
        ("'It was dark.\n\n'Then it was light.'", ["'It was dark.", "'Then it was light.'"]),
        ('"Row, row,\n\nyour boat."\n\nHe bowed.', ['"Row, row,', 'your boat."']),
        ('"Never closed.\n\nHe left.\n\n"Wait!"', ['"Never closed.', '"Wait!"']),
        ("« Viens ici », dit-elle.", ["« Viens ici »"]),
        ("„Komm her“, sagte sie. »Nein!«", ["„Komm her“", "»Nein!«"]),
        ("—¿Vienes? —preguntó él—. Ya es tarde.", ["—¿Vienes?", ". Ya es tarde."]),
        ("— Não sei — disse ela. — Talvez amanhã.", ["— Não sei", "Talvez amanhã."]),
        ("-Yo iré -dijo la madre-, y pronto.", ["-Yo iré", ", y pronto."]),
        ("-¡No! (gritó la hija). ¿Por qué?", ["-¡No!", ". ¿Por qué?"]),
        ("— Viens, dit-elle, il est tard.", ["— Viens,", "il est tard."]),
        ("– Viens, dit le vieux.", ["– Viens,"]),
        ("— Allons, dis-moi tout, mon ami.", ["— Allons, dis-moi tout, mon ami."]),
        ("— Oui, lui répondit-elle, demain.", ["— Oui,", "demain."]),
        ("« Viens, dit-il, tout de suite. »", ["« Viens,", "tout de suite. »"]),
        ("« Déjà ? soupira-t-elle en riant. » Il sortit.", ["« Déjà ?"]),
        ("« Non, dit Mme Roy, jamais. »", ["« Non,", "jamais. »"]),
        ('"Viens, fit-il, veux-tu ?"', ['"Viens,', 'veux-tu ?"']),
        ("« Il est tard.\n\n» Pars, dis-je, vite. »", ["« Il est tard.", "» Pars,", "vite. »"]),
        ("« Alors, viendra-t-il demain ? »", ["« Alors, viendra-t-il demain ? »"]),
        ("« Il est riche, dit-on, et seul. »", ["« Il est riche, dit-on, et seul. »"]),
        ("« Hier, Paul dit, je crois, non. »", ["« Hier, Paul dit, je crois, non. »"]),
        ("«Ven —dijo él—, que es tarde».", ["«Ven", ", que es tarde»"]),
        ("—Come up, Tom, he said. It is late.", ["—Come up, Tom,", "It is late."]),
        ("—It is late, said Mr. Bloom.", ["—It is late,"]),
    ],
)
def test_speech_is_found(text, wanted):
    assert speech(text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        'They call it a "bug," but it is a feature.',
        'The word "yes" and the novel "Moby Dick" were banned.',
        '"Hamlet" is a long play.',
        "The so-called 'experts' took the boys' hats in the '90s.",
        "'Tis the season, and 'twas ever so.",
        "He is 6'2\" and she is 5'9\".",
        "All is well.\n\n— Mark Twain",
        'HOST: She said, "Hello there."\nGUEST: Did she?\nHOST: Yes.\nGUEST: Good.',
    ],
)
def test_terms_apostrophes_and_a_speakers_own_quotations_are_left_alone(text):
    assert speech(text) == []


@pytest.mark.parametrize(
    "tag", ["she asked", "Tom asked", "I asked", "Mrs. Hall asked", "Tom interrupted", "said Tom"]
)
def test_a_speech_tag_carries_on_the_sentence_in_the_narrators_voice(tag):
    script = parse_plain_text(f'"Are you coming?" {tag}. Nobody moved.', speakers=["dialogue"])
    found = [(each.speaker, each.resumes) for each in read_script(script)]
    assert found == [("dialogue", False), (None, True), (None, False)]


PIECES = """Tom|Mrs. Hall|the waiter|her mother|she|I|said|asked|dear|Sir|went home|Chapter 2|
|"|“|”|'|‘|’|«|»|—|--|,|.|?|:| | | |\n\n|\n\n|_""".split("|")


@given(
    st.lists(st.sampled_from(PIECES + [f"{each} " for each in PIECES]), max_size=60).map("".join)
)
def test_only_the_speakers_change(text):
    plain, marked = parse_plain_text(text), parse_plain_text(text, characters=True)
    chapters = tuple(
        replace(
            each,
            paragraphs=tuple(
                replace(part, passages=tuple(x for x in part.passages if not x.speaker))
                for part in each.paragraphs
            ),
        )
        for each in marked.chapters
    )
    assert replace(marked, chapters=chapters, characters=()) == plain
    plain_words, marked_words = (
        [(word.word, word.span) for phrase in read_script(each) for word in phrase.words]
        for each in (plain, marked)
    )
    assert marked_words == plain_words
