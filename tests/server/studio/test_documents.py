"""Listening to a document, and changing it."""

from itertools import pairwise

import pytest

pytest.importorskip("httpx")

from declaim.text.reader import spoken_words

STORY = (
    '"Who is there?" said Ann. Nobody spoke, and Mr. Zorblax hid [sic].\n\nIt was late. It rained.'
)


def heard(project, at=0):
    """The span of each word from an offset to the end, a phrase at a time."""
    spans, cursor = [], {"at": at}
    while cursor:
        stretch = project.get("speech", speed=4, **cursor)
        spans += [tuple(word["span"]) for word in stretch["words"]]
        cursor = stretch["next"]
    return spans


def test_stretches_hold_each_word_once_even_where_one_number_fills_several(library):
    text = f"Pay 🎉 now.\n\n* * *\n\nIt is ${'777,' * 11}777.77 or {'x7' * 30} today. Bye."
    project = library.add(text)
    assert heard(project) == [word.span for word in spoken_words(text)]
    assert heard(project, at=text.index("Bye") + 1) == [(len(text) - 4, len(text) - 1)]


def test_a_book_on_one_line_is_shown_and_read_in_pieces(library):
    text = " ".join(f"Sentence {number} has come and gone." for number in range(2000))
    project = library.add(text)
    spans = [x["span"] for chapter in project.get()["chapters"] for x in chapter["blocks"]]
    assert len(spans) > 10 and all(a[1] == b[0] for a, b in pairwise(spans))
    assert all(text.startswith("Sentence", start) for start, _ in spans)
    assert heard(project, at=len(text) - 2)[-1] == (len(text) - 5, len(text) - 1)


def test_sentences_are_skipped_both_ways(library):
    project = library.add(STORY)
    starts = [STORY.index(each) for each in ("Who", "Nobody", "It was", "It rained")]
    after, before = (
        [project.get("neighbour", at=at + 1, forward=forward)["at"] for at in starts]
        for forward in (True, False)
    )
    assert (after, before) == ([*starts[1:], None], [starts[0], *starts[:-1]])


def test_pasted_markdown_is_read_as_markdown(library):
    project = library.add("See [the **map**](https://example.com/a).", name="See", pasted=True)
    assert project.get()["text"] == "See the map."


def test_undoing_leaves_alone_what_another_tab_did_since(library):
    project = library.add(STORY)
    start = project.get()
    undos = [
        project.change(lexicon={"Zorblax": "ZOR-blaks"}),
        project.change(sentence=project.sentence("late", toggle_stress=True)),
        project.change(options={"characters": True}, keep={"notes": True}),
        project.change(cast={"Ann": "ivy"}),
        project.change(options={"characters": None}),
    ]
    assert project.get()["cast"] == {}  # A narration would refuse a speaker who is gone.
    project.change(**undos.pop())
    assert project.get()["speakers"] == [{"name": "Ann", "voice": "ivy", "turns": 1}]
    other_tab = project.change(keep={"code": True}, lexicon={"hid": "ran"})
    for undo in reversed(undos):
        project.change(**undo)
    view = project.get()
    assert (view["lexicon"], view["options"]["keep"], view["edits"]) == (
        {"hid": "ran"},
        ["code"],
        [],
    )
    project.change(**other_tab)
    assert project.get() == start


def test_a_change_to_a_text_that_has_since_moved_is_refused(library):
    project = library.add(STORY)
    stale = project.sentence("rained", fields={"pause": 2})
    undo = project.change(sentence=project.sentence("Nobody", fields={"say": "Hush."}))
    assert library.post(f"{project.url}/changes", json={"sentence": stale}).status_code == 409
    project.change(sentence=project.sentence("Hush", fields={"take": 1}))
    assert library.post(f"{project.url}/changes", json=undo).status_code == 409


def test_what_is_written_to_a_project_from_outside_is_not_overwritten(server, library):
    folder = server.process.args[server.process.args.index("--library") + 1]
    project = library.add(STORY)
    with open(f"{folder}/{project.id}.toml", "a") as file:  # noqa: PTH123
        file.write('\n[lexicon]\nAnn = "Anna"\n')
    project.change(lexicon={"late": "early"})
    assert project.get()["lexicon"] == {"Ann": "Anna", "late": "early"}
