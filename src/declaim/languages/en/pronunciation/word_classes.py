"""A rough part of speech for a heteronym's neighbours, from lists and the dictionary's forms."""

from enum import StrEnum
from functools import lru_cache

from declaim.languages.en.pronunciation.dictionary import look_up


class Tag(StrEnum):
    """Each class, with the words that are known to be in it. Weights depend on the names."""

    EDGE = ""  # No word: the clause starts or ends here.
    ARTICLE = "a an the my your his its our their thy whose every no another"
    QUANTITY = """any each some many few several much more most less such other either neither
        enough one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty
        forty fifty sixty seventy eighty ninety hundred thousand million billion percent"""
    POINTER = "this these those"
    SUBJECT = "i we they thou ye"
    THIRD_PERSON = "he she nobody somebody everybody anybody someone everyone anyone"
    YOU = "you"
    IT = "it something anything everything nothing"
    HER = "her"
    OBJECT = """me him us them thee myself yourself himself herself itself ourselves yourselves
        themselves oneself"""
    RELATIVE = "that which who"
    MODAL = """will would shall should can could may might must cannot won't wouldn't shan't
        shouldn't can't couldn't mustn't needn't don't doesn't didn't please kindly let's gonna
        wanna gotta dare"""
    DO = "do does did"
    HAVE = "have has had having haven't hasn't hadn't"
    # Forms of "be", and the other words that an adjective follows.
    BE = """be am is are was were been being isn't aren't wasn't weren't ain't i'm he's she's
        it's that's there's here's what's who's seem seems seemed become becomes became remain
        remains remained feel feels felt look looks looked stay stays stayed appear appears
        appeared get gets got getting very too quite fairly pretty extremely perfectly"""
    TO = "to"
    OF = "of"
    PREPOSITION = """in on at by for from with without into onto upon about against among
        between through throughout during under over across along around round behind beyond near
        toward towards within despite per via like above below beneath beside past than"""
    PARTICLE = "up down out off away back apart together forward aside open"
    AND = "and or nor but"
    CONJUNCTION = "if because although though while unless until whether since as after before"
    QUESTION = "what when where why how whom whatever whenever wherever"
    ADVERB = """not never always often sometimes seldom also just still even ever only already
        now then soon again once twice almost so rather both all thus therefore however perhaps
        here there today tonight tomorrow yesterday yet indeed instead later well aloud alone"""
    ADJECTIVE = """good bad better best worse worst new old big small little large great long
        short high low young own same last next first second third main public private local
        daily weekly monthly yearly early lovely friendly ugly likely costly deadly elderly holy
        silly lonely red white black blue green brown fresh full huge tiny major minor real strong
        poor rich common recent foreign entire whole further prime key chief top"""
    VERB = """take takes make makes give gives need needs want wants see sees keep keeps buy
        buys bring brings go goes come comes find finds sell sells show shows include includes
        require requires provide provides contain contains avoid prevent reduce cause causes
        create seek seeks says means begins ends offers"""
    PAST = """ate began bent blew bought broke brought built came caught chose drank drew
        drove fell flew forgot fought found gave grew heard held hid hung kept knew laid lay led
        left lost made meant met paid ran rang rode rose said sang sank sat saw sent shook shot
        slept sold spent spoke stole stood struck swept swam taught thought threw told took tore
        understood went woke won wore wrote taken given seen shown known written broken gone"""
    GERUND = "-ing"
    PLURAL = "people children men women police folk cattle mice geese teeth feet sheep fish"
    NOUN = """family supply assembly italy july ally reply rally belly monopoly thing morning
        evening king spring ring string wing ceiling building hundred speed seed need bed shed
        news series physics politics economics animal hospital capital metal signal journal"""


_KINDS = {word: kind for kind in Tag for word in kind.split()}
_ADJECTIVE_ENDINGS = ("ous", "ful", "less", "ive", "able", "ible", "ic", "al", "ish", "est", "ary")


@lru_cache(maxsize=1 << 12)
def kind_of(word: str) -> Tag:
    if not word:
        return Tag.EDGE
    if word in _KINDS:
        return _KINDS[word]
    if "'" in word:
        ending = word.rpartition("'")[2]
        kinds = {"ll": Tag.MODAL, "d": Tag.MODAL, "ve": Tag.HAVE, "re": Tag.BE}
        return kinds.get(ending, Tag.ARTICLE)
    for ending, kind in (("ly", Tag.ADVERB), ("ed", Tag.PAST), ("ing", Tag.GERUND)):
        if word.endswith(ending):
            return kind
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return Tag.PLURAL
    forms = (word + "ly", word + "ness", word[:-1] + "ily", word[:-1] + "iness")
    if word.endswith(_ADJECTIVE_ENDINGS) or any(map(look_up, forms)):
        return Tag.ADJECTIVE
    return Tag.NOUN
