import pytest

from benchmarks.characters import score
from declaim.documents import parse_plain_text
from declaim.languages.genders import gender_of_name


def story(lines):
    return parse_plain_text("\n\n".join(lines.split("|")), characters=True)


def speakers(lines):
    paragraphs = (part for chapter in story(lines).chapters for part in chapter.paragraphs)
    return ", ".join(each.speaker for part in paragraphs for each in part.passages if each.speaker)


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ('"Hello," said Ann.|"Who is it?" Tom asked.', "Ann, Tom"),
        ('Ann looked at Tom and said, "Sit down."|Tom replied:|"I will not."', "Ann, Tom"),
        (
            '"Ready?" said Ann.|"No," said Tom.|"Why not?"|"It rains."|"So?"',
            "Ann, Tom, Ann, Tom, Ann",
        ),
        ('"Ready?"|"No."|"Why not?" said Ann.|"It rains," said Tom.', "Ann, Tom, Ann, Tom"),
        ('Ann came in. Tom was there.|"Late," he said.|"Sorry," she said.', "Tom, Ann"),
        (
            '"Tea?" said Ann.|"No," said Tom.|"No," said Mary.|"Why, Tom?" said Ann.|"Too hot."',
            "Ann, Tom, Mary, Ann, Tom",
        ),
        ('Tom shut the door. "It is cold."|Ann nodded. "Very."', "Tom, Ann"),
        (
            '"Listen," said Tom. "It was dark.|"Then it was light."|"Oh," said Ann.',
            "Tom, Tom, Tom, Ann",
        ),
        ('"Soup?" asked the waiter.|"Please," said Ann.|"Hot or cold?"', "waiter, Ann, waiter"),
        ("'Hello,' said Ann.|'Hello,' Tom said.|'Well?'", "Ann, Tom, Ann"),
        ("—Come up, said Tom.|—No, Ann said.|—Why not?", "Tom, Ann, Tom"),
        (
            'Detective Okafor shook her coat. "Hello."|"Hello," said Tom.|"Sit." Okafor sat.',
            "Detective Okafor, Tom, Detective Okafor",
        ),
        ('"Sit," said Ann; and Tom stood up, and called out, "No!"', "Ann, Tom"),
        ('"Yes," said Ann slowly "if I must"', "Ann, Ann"),
        ('"Who is there?"|"Nobody."', "dialogue, dialogue"),
        ('"Go," said Tom.|"No," she said.', "Tom, dialogue"),
    ],
)
def test_who_speaks(lines, wanted):
    assert speakers(lines) == wanted


def test_a_persons_names_are_joined_and_a_familys_are_kept_apart():
    script = story(
        'Elizabeth Bennet sat down.|"Well, Lizzy?" said Mr. Bennet.|"Nothing," said Elizabeth.'
        '|"Nonsense," cried Mrs. Bennet.|Mr. John Darcy bowed.|"Madam," said Darcy.'
    )
    found = {(each.gender, *sorted((each.name, *each.aliases))) for each in script.characters}
    assert found == {
        ("female", "Elizabeth", "Elizabeth Bennet", "Lizzy"),
        ("male", "Mr. Bennet"),
        ("female", "Mrs. Bennet"),
        ("male", "Darcy", "Mr. John Darcy"),
    }


def test_names_that_take_each_others_turns_are_one_persons():
    exchange = (
        '"Well, Mrs. Vale?" said Tom.|"No," said Anna.|"Why?" said Tom.|"So," said Mrs. Vale.|'
    )
    assert set(speakers(exchange * 3).split(", ")) in ({"Tom", "Anna"}, {"Tom", "Mrs. Vale"})
    assert len(story(exchange * 3 + "Anna kissed Mrs. Vale.|" * 3).characters) == 3


def test_titles_tell_who_is_who():
    lines = '"Ah," said Sir Hugh Vale.|"Oh," said Mr. Vale.|"No," said Madame Orsova.'
    script = story(lines + '|It rained.|"Go," said Countess Orsova.')
    assert sorted(len(each.aliases) for each in script.characters) == [0, 0, 1]


def test_pronouns_show_the_gender_of_an_unknown_name():
    script = story('Zorvath raised her hand.|"Stop," said Zorvath.|"Why?" said Quillon.')
    assert {each.name: each.gender for each in script.characters} == {
        "Zorvath": "female",
        "Quillon": None,
    }


@pytest.mark.parametrize("title", ["Lady", "Cousin"])
def test_a_given_name_after_a_title_is_not_taken_for_a_mans_surname(title):
    script = story(f'{title} Jane came.|"Oh," said Jane.|Jane sat.|"Well," said Jane.')
    assert [each.gender for each in script.characters] == ["female"]


def test_a_first_person_narrator_is_the_one_who_is_only_addressed():
    lines = '"Come, Watson," said Holmes.|"Where?" I asked.|"Out."|"Now?"'
    assert speakers(lines) == "Holmes, Watson, Holmes, Watson"
    assert [each.name for each in story(lines).characters if each.is_narrator] == ["Watson"]
    assert speakers('"Come," said Holmes.|"Where?" I asked.') == "Holmes, narrator"


@pytest.mark.parametrize(
    ("gender", "names"),
    [
        (
            "female",
            "MAYA, Mrs. John Hall, Dr. Maria Lane, Old Woman, Tom's mother, Lucía, Mary King",
        ),
        ("male", "Tom, Lord Ashley, Second Boy, WAITER, Giovanni, King"),
        (None, "Host, Guest 2, Dr. Ruth, Leslie, Okoro"),
    ],
)
def test_the_gender_of_a_label(gender, names):
    assert {name: gender_of_name(name) for name in names.split(", ")} == dict.fromkeys(
        names.split(", "), gender
    )


def test_a_real_novel(shared):
    results = score(shared / "data" / "dialogue" / "AlicesAdventuresInWonderland.txt")
    assert sum(each.is_right for each in results) > 0.85 * len(results)
