"""Small classes of English words, by which rules judge their surroundings."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words("a an the this that each every another its their his her our my your")
PRONOUNS = words(
    """i you he she it we they me him us them there these those who whom whose which what nobody
    everybody somebody anybody everyone someone anyone nothing everything something anything"""
)
PREPOSITIONS = words(
    """about above across after against along among around at before behind below beneath beside
    between beyond by despite during except for from in inside into like near of off on onto out
    outside over past per since than through throughout to toward towards under unlike until up
    upon versus via with within without"""
)
CONJUNCTIONS = words(
    """and but or nor so yet because although though while whereas when whenever where wherever if
    unless until whether as"""
)
AUXILIARIES = words(
    """am is are was were do does did have has had can could will would shall should may might
    must isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't can't cannot
    couldn't won't wouldn't shan't shouldn't mustn't ain't"""
)
FUNCTION_WORDS = DETERMINERS | PRONOUNS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES
ADVERBS = words(
    """not now then here today yesterday tomorrow tonight again also too however still just only
    even never always often soon later earlier once perhaps sometimes meanwhile instead thus
    afterward afterwards finally unfortunately therefore maybe ago away back apiece already"""
)
SENTENCE_OPENERS = (
    FUNCTION_WORDS
    | ADVERBS
    | words(
        """all any both few many more most much neither no none several some such one two three how
        why please let yes well oh next last see go come take look thank thanks people"""
    )
) - words("may will")
"""Words that are no names, so that a capital on one shows a new sentence."""

SPEECH_VERBS = words(
    """said says asked asks cried replied answered exclaimed shouted whispered muttered murmured
    demanded inquired enquired called yelled screamed added continued remarked gasped snapped
    wondered repeated roared ejaculated stammered"""
)
_IRREGULAR_PLURALS = words(
    "people men women children feet teeth mice geese sheep cattle fish staff police personnel"
)
_PLURAL_COMPOUNDS = ("children", "people", "women", "smen", "emen", "ermen", "folk")


def is_plural_noun(word: str) -> bool:
    """A guess from the ending alone, for a word in lower case."""
    if word in _IRREGULAR_PLURALS or word.endswith(_PLURAL_COMPOUNDS):
        return True
    return (
        word.isalpha()
        and word.islower()
        and word.endswith("s")
        and not word.endswith(("ss", "us", "is"))
        and word not in FUNCTION_WORDS
        and word not in ADVERBS
    )
