"""Declaim's messages with remedies that a user of the page can follow."""

import re

_FORMATS = "add a text, Markdown, HTML, EPUB, DOCX or PDF file"
_REWORDINGS = {
    r"^.*?\.toml(?:, lexicon\..*?)?: ": "",
    r"; check the file$": "",
    r"is binary data, not text;.*": f"is not a document; {_FORMATS}",
    r"the script inserts the clip '(.*)';.*": (
        r"the text plays a recording, which the page cannot do; take out the line [clip \1]"
    ),
    r"no bundled voice speaks the language '(.*?)';.*": (
        r"no voice speaks this text's language (\1); choose a voice to hear it anyway"
    ),
    r"; in Declaim's source folder.*\[(\w+)\].*": (
        r"; ask whoever set Declaim up to install its “\1” extra"
    ),
    r"the request is over (\d+),000,000 bytes;.*": r"the file is over \1 MB; split it in parts",
    r" besides what is left out;.*": ", only parts such as code, menus or notes; add some prose",
    r"save the original as UTF-8": "copy the text again from where it came",
    r"; [^;]*(?:[ (]--[a-z]|`declaim).*": "",
}


def for_page(message: str) -> str:
    for pattern, wording in _REWORDINGS.items():
        message = re.sub(pattern, wording, message)
    return message
