"""The project file: its values, which mirror its keys, and how they are read and written."""

import re
from collections.abc import Mapping, MutableMapping
from dataclasses import asdict, dataclass, field, is_dataclass
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import tomlkit
from tomlkit.exceptions import TOMLKitError

from declaim.core.files import atomic_output
from declaim.core.inputs import MEGABYTE, read_text_file
from declaim.core.speech import Delivery
from declaim.errors import DocumentError
from declaim.narration.options import Options

FORMAT = 1
MAX_FILE_BYTES = 5 * MEGABYTE
MAX_SOURCES = 1000
MAX_PAUSE_SECONDS = 60
EDIT = "edit"
"""The kind of a problem that is an edit, or a chapter's title, which no longer fits."""

OUTPUT_OPTIONS = ("report", "subtitles", "podcast_chapters")
FILE_OPTIONS = ("lexicon", "cover", "music", *OUTPUT_OPTIONS)
VOICE_OPTIONS = ("voice", "vocoder")
RUN_OPTIONS = ("scheduler", "threads", "device", "cache")
"""They belong to a machine and not to a book, so no project holds them."""
# Every switch and number is saved. Text could name a file or an address, so it has to be listed.
OPTION_TYPES: dict[str, Any] = {
    **{
        name: kind
        for name, kind in (get_type_hints(Options) | get_type_hints(Delivery)).items()
        if kind in (bool, int, float) and name not in RUN_OPTIONS
    },
    **dict.fromkeys((*VOICE_OPTIONS, *FILE_OPTIONS), str),
    **dict.fromkeys(("language", "read_as", "title", "author"), str),
    **dict.fromkeys(("head_silence", "tail_silence"), float),
    **{"keep": tuple[str, ...], "guard": bool, "sample_rate": int, "bitrate": int},
}
_FENCE = re.compile(r"\A\s*```\w*$|^```\s*\Z", re.M)
_KEY = re.compile(r"^[\w \xa0-]+=[ \xa0]*", re.M)
_TYPE_NAMES = {str: "text in quotation marks", bool: "true or false", int: "a whole number"}


@dataclass(frozen=True)
class Edit:
    """What to do with one sentence. The last four fields tell it from others like it."""

    sentence: str = ""
    say: str | None = None
    speaker: str | None = None
    emphasis: tuple[str, ...] = ()
    pause: float | None = None
    take: int | None = None
    previous: str | None = None
    next: str | None = None
    occurrence: int | None = None
    copies: int | None = None


@dataclass(frozen=True)
class Chapters:
    skip: tuple[str, ...] = ()
    rename: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Pauses:
    """Seconds of silence after each; None leaves it to Declaim."""

    sentence: float | None = None
    paragraph: float | None = None
    heading: float | None = None
    chapter: float | None = None


@dataclass(frozen=True)
class Project:
    """Its paths are as written, and start from the folder of its file."""

    sources: tuple[str, ...] = ()
    output: str | None = None
    opening: str = ""
    closing: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    cast: dict[str, str] = field(default_factory=dict)
    clips: dict[str, str] = field(default_factory=dict)
    lexicon: dict[str, str] = field(default_factory=dict)
    chapters: Chapters = field(default_factory=Chapters)
    pauses: Pauses = field(default_factory=Pauses)
    edits: tuple[Edit, ...] = ()


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def load_project(path: Path) -> Project:
    """Read and check a project file. No other file is opened."""
    return _parse(_text_of(path), path)


def save_project(project: Project, path: Path) -> None:
    """Write it whole or not at all, keeping the comments of the project file that it replaces."""
    old = _text_of(path) if path.exists() else ""
    if old:
        _parse(old, path)  # Only a project is ever replaced.
    document = tomlkit.parse(old)
    _update(document, {"format": FORMAT, **_plain(asdict(project))})
    data = document.as_string().encode(errors="backslashreplace")
    _parse(data.decode(), path)  # What would not load is not saved.
    with atomic_output(path) as temporary:
        temporary.write_bytes(data)


def _text_of(path: Path) -> str:
    """Without what comes along when TOML is copied from a page: a code fence, no-break spaces."""
    text = re.sub(r"\r\n?", "\n", read_text_file(path, MAX_FILE_BYTES))
    return _KEY.sub(lambda key: key[0].replace("\xa0", " "), _FENCE.sub("", text))


def _parse(text: str, path: Path) -> Project:
    try:
        table = tomlkit.parse(text).unwrap()
        version = _checked(table.pop("format", 0), int, "format")
        if version < 1:
            raise ValueError(f"it is not a Declaim project; one starts with format = {FORMAT}")
        if version > FORMAT:
            raise ValueError(f"its format, {version}, needs a newer Declaim; upgrade Declaim")
        project: Project = _checked(table, Project, "")
        if not project.sources:
            raise ValueError('it has no sources; add a line such as sources = ["book.epub"]')
        if len(project.sources) > MAX_SOURCES:
            raise ValueError(f"it has over {MAX_SOURCES} sources; make several books of them")
    except TOMLKitError as error:
        remedy = 'write KEY = "TEXT" with straight quotation marks, each key once, and / in paths'
        raise DocumentError(f"{path} is not valid TOML: {error}; {remedy}") from None
    except (ValueError, RecursionError) as error:
        raise DocumentError(f"{path}: {error}") from None
    return project


def _checked(value: Any, kind: Any, where: str) -> Any:
    """A value of TOML as the type `kind`, or a ValueError that says where it is wrong."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _checked(value, arguments[0], where)
    if origin is tuple:
        items = enumerate(value if isinstance(value, list) else [value], 1)
        return tuple(_checked(item, arguments[0], f"{where}[{number}]") for number, item in items)
    if origin is dict or is_dataclass(kind):
        if not isinstance(value, dict):
            raise ValueError(f"{where} must be a table of keys and values, not {value!r:.40}")
        if arguments == (str, str):
            return {key: _checked(item, str, f"{where}.{key}") for key, item in value.items()}
        return kind(**_fields(value, OPTION_TYPES if origin else get_type_hints(kind), where))
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise ValueError(f"{where} must be {_TYPE_NAMES.get(kind, 'a number')}, not {value!r:.40}")
    if kind is float and "pause" in where and not 0 <= value <= MAX_PAUSE_SECONDS:
        raise ValueError(f"{where} is out of range; choose 0 to {MAX_PAUSE_SECONDS} seconds")
    least = {"take": 0, "copies": 1, "occurrence": 1, "bitrate": 1, "sample_rate": 1}
    if kind in (int, float) and not least.get(where.split(".")[-1], -1e19) <= value < 1e19:
        raise ValueError(f"{where} is out of range")
    return value


def _fields(table: Mapping[str, Any], kinds: Mapping[str, Any], where: str) -> dict[str, Any]:
    fields = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        place = f"{where}.{key}".lstrip(".")
        if name in fields:
            raise ValueError(f"{place} is given twice; keep one")
        if name not in kinds:
            raise ValueError(f"unknown key {place}; {_remedy(name, kinds)}")
        fields[name] = _checked(value, kinds[name], place)
    return fields


def _remedy(name: str, kinds: Mapping[str, Any]) -> str:
    if name in (*RUN_OPTIONS, "allow_folder"):
        return "a project never holds it, so give it on the command line"
    if name in OPTION_TYPES:
        return "move it under [options]"
    if name in ("sources", "output", "opening", "closing"):
        return "move it above the first [table]"
    near = get_close_matches(name, kinds, 1)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(kinds)}"


def _plain(table: Mapping[str, Any]) -> dict[str, Any]:
    """Without the values that are unset."""
    plain = {}
    for key, value in table.items():
        if key in ("chapters", "pauses"):
            value = _plain(value)
        elif isinstance(value, tuple):
            value = [_plain(item) if key == "edits" else item for item in value]
        if value not in (None, [], {}) and (value or key not in ("opening", "closing")):
            plain[key] = value
    return plain


def _update(table: MutableMapping[str, Any], new: Mapping[str, Any]) -> None:
    """Change only what differs, since comments stay with the items that are left alone."""
    for key in set(table) - set(new):
        del table[key]
    for key, value in new.items():
        old = table.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            _update(old, value)
        elif key == "edits" and isinstance(old, list):
            for before, after in zip(old, value, strict=False):
                _update(before, after)
            del old[len(value) :]
            old.extend(value[len(old) :])
        elif old != value:
            table[key] = value
