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

SHORT_WORDS = words(
    """a i am an as at be by do go he if in is it me my no of oh ok on or ow so to up us we ah ha hi
    ye ace act add age ago aid aim air ale all and ant any ape apt arc are ark arm art ash ask ate
    awe axe aye bad bag ban bar bat bay bed bee beg bet bid big bin bit boo bow box boy bud bug bun
    bus but buy bye cab can cap car cat cop cow cry cub cue cup cut dad dam day den dew did die dig
    dim dip dog don dot dry due dug dye ear eat egg ego elf elm end era eve eye fan far fat fax fed
    fee few fig fin fir fit fix flu fly foe fog for fox fry fun fur gap gas gem get gin god got gum
    gun gut guy gym had ham has hat hay hen her hey hid him hip his hit hog hop hot how hub hug huh
    hum hut ice icy ill ink inn its ivy jam jar jaw jet job jog joy jug key kid kin kit lab lad lap
    law lay led leg let lid lie lip lit log lot low mad man map mat max may men met mid mix mob mom
    mop mud mug nap net new nod nor not now nun nut oak oar odd off oil old one ore our out owe owl
    own pad pan pat paw pay pea pen per pet pie pig pit pop pot pro pub put rag ran rat raw ray red
    rib rid rim rip rob rod rot row rub rug run rye sad sat saw say sea see set sew sex she shy sin
    sip sir sit six ski sky sly sob son soy spy sum sun tab tag tan tap tax tea ten the thy tie tin
    tip toe ton too top tow toy try tub two ugh urn use van vet via vow war was wax way web wed wet
    who why wig win wit woe won wow yay yes yet you zoo app ann ben bob dan jim joe kim sam tim tom
    los las san del con"""
)
"""Everyday words of up to three letters. Most others in the dictionary are names or scraps."""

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
    ends_in_s = word.endswith("s") and not word.endswith(("ss", "us", "is"))
    is_small_word = word in FUNCTION_WORDS or word in ADVERBS
    return ends_in_s and word.isalpha() and word.islower() and not is_small_word
