"""Refusing a document that is not in English.

Only positive signs of another language count, so names, numbers and nonsense pass.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

from declaim.documents.manuscript import Block, Manuscript
from declaim.errors import DocumentError

_ENGLISH = frozenset(
    """the and that with this you have are not for from they she his were which would there their
    what it be been but can when who how your our if its about or to of by my him said means
    """.split()
)
# Common words of each language that are not common in English.
_COMMON_WORDS = {
    "French": "le la les des du de un une et est que qui dans pas sur au aux avec ce cette il elle"
    " nous vous je ne se sont mais ou où à en sa ses était très tout suis l d qu j n c",
    "Spanish": "el la los las de del un una y que en es por con para se su sus al lo como más"
    " pero está este esta muy fue era yo mi ha cuando también todos",
    "German": "der die das und ist nicht ein eine einen einem zu den dem mit von sich auf für ich"
    " sie es er wir auch aber im dass sind wird wie nach aus bei noch über als",
    "Italian": "il lo la le gli di che è e un una non con del della dei nel nella sono si ma anche"
    " più questo questa da alla ha mi ci molto per",
    "Portuguese": "o os de da dos das que e é um uma não com para em na por se mais mas ao ele ela"
    " foi são está muito seu sua você eu",
    "Dutch": "de het een en van ik je niet dat die op te zijn voor er maar ook aan om ze hij wij"
    " naar bij nog dit heeft wordt",
    "a Scandinavian language": "och og att det som en ett på är er av af för til till med inte ikke"
    " jag jeg har den de han hon hun var vi om",
    "Polish": "w z na się nie że jest jak ale po co od za czy przez dla był była tak jego są",
    "Czech": "v se na je že s z ve jak ale po od za jsem jsou byl byla který také když",
    "Romanian": "și în de la cu că nu este pe un o din mai pentru sunt această fost",
    "Hungarian": "az és hogy nem egy van meg ez de csak már volt még vagy mert",
    "Finnish": "ja ei se että oli hän ovat mutta kun niin myös tämä joka minä kuin ole olen",
    "Turkish": "ve bir bu için ile çok daha gibi ama ne olarak olan da de değil sonra kadar",
    "Indonesian": "yang dan di ini itu dengan untuk tidak dari dalam akan pada saya adalah ke kami",
    "Tagalog": "ang ng mga sa na ay ako siya hindi ito kanyang niya",
    "Swahili": "na ya wa kwa ni katika za hii kuwa lakini sana",
    "Latin": "et est non cum quod qui quae ut sed ad esse sunt enim atque ab autem",
}
_LANGUAGES = {name: frozenset(words.split()) for name, words in _COMMON_WORDS.items()}
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN = "\u024f"
_SAMPLED_BLOCKS = 200
_SAMPLED_CHARACTERS = 2000


@dataclass
class _Tally:
    words: Counter[str] = field(default_factory=Counter)
    """Those before a word in lower case, which leaves out the "de" and "van" of names."""
    english: int = 0
    scripts: Counter[str] = field(default_factory=Counter)

    def add(self, text: str) -> "_Tally":
        words = _WORD.findall(unicodedata.normalize("NFKC", text))
        self.english += sum(word.lower() in _ENGLISH for word in words)
        for word, following in zip(words, [*words[1:], "a"], strict=False):
            self.scripts[_script(word)] += len(word)
            if following[0].islower():
                self.words[word.lower()] += 1
        return self

    def foreign_language(self) -> str | None:
        total = self.words.total()
        latin = self.scripts["Latin"]
        if self.scripts.total() - latin > max(3 * latin, 12):
            return f"the {self.scripts.most_common(1)[0][0]} script"
        hits = {
            name: [self.words[word] for word in common if word in self.words]
            for name, common in _LANGUAGES.items()
        }
        name = max(hits, key=lambda name: sum(hits[name]))
        spelled = sum(len(word) > 1 for word in _LANGUAGES[name] if word in self.words)
        if spelled >= 4 and sum(hits[name]) > max(0.12 * total, 3 * self.english):
            return name
        accented = sum(count for word, count in self.words.items() if _is_accented(word))
        if total >= 20 and accented > 0.3 * total and self.english < 0.02 * total:
            return "another language"
        return None


def check_language(manuscript: Manuscript) -> None:
    """Raise DocumentError if the bulk of the text is in another language."""
    sample = manuscript.blocks[:: len(manuscript.blocks) // _SAMPLED_BLOCKS + 1]
    tally = _Tally()
    for block in sample:
        tally.add(_excerpt(manuscript, block, len(sample)))
    language = tally.foreign_language()
    is_declared_foreign = manuscript.language[:2].lower() not in ("", "en", "un")
    if not language and is_declared_foreign and tally.words and not tally.english:
        language = f'the language that it declares, "{manuscript.language[:20]}"'
    if language:
        foreign = (x for x in sample if _Tally().add(_excerpt(manuscript, x, 1)).foreign_language())
        first = next(foreign, sample[0])
        excerpt = manuscript.text_of(first)[:40]
        raise DocumentError(
            f'{first.place}: the text seems to be in {language} ("{excerpt}"),'
            " and Declaim speaks only English; use a translation"
        )


def _excerpt(manuscript: Manuscript, block: Block, block_count: int) -> str:
    length = _SAMPLED_CHARACTERS * max(1, 20 // block_count)
    return manuscript.text[block.start : min(block.end, block.start + length)]


def _script(word: str) -> str:
    if word[0] <= _LAST_LATIN:
        return "Latin"
    name = unicodedata.name(word[0], "unknown").split()[0].title()
    return {"Cjk": "Chinese", "Hiragana": "Japanese", "Katakana": "Japanese"}.get(name, name)


def _is_accented(word: str) -> bool:
    return not word.isascii() and _script(word) == "Latin"
