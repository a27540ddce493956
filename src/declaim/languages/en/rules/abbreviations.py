"""Abbreviations, the ambiguous ones by their neighbours: "Dr. Watson" but "Maple Dr."."""

from declaim.languages.en.rules.rule import CAPITALS, END, LETTERS, Found, Said, rule, table
from declaim.languages.en.vocabulary import SENTENCE_OPENERS, words
from declaim.languages.patterns import one_of

_TITLES = table(
    """mr=mister; mrs=missus; ms=miz; mx=mix; dr=doctor; drs=doctors; prof=professor; st=saint;
    mt=mount; ft=fort; messrs=messieurs; mme=madame; mlle=mademoiselle; rev=reverend; fr=father;
    hon=honorable; gen=general; col=colonel; maj=major; capt|cpt=captain; lt|lieut=lieutenant;
    sgt=sergeant; cpl=corporal; pvt=private; adm=admiral; cmdr|cdr=commander; brig=brigadier;
    gov=governor; sen=senator; rep=representative; pres=president; sec=secretary; amb=ambassador;
    supt=superintendent; insp=inspector; det=detective; atty=attorney; sr=senior; wm=william;
    chas=charles; thos=thomas; geo=george; rt=right"""
)
_TITLES_WITHOUT_DOT = words(
    "mr mrs ms mx dr prof st mt ft messrs mme mlle capt lt sgt cpl pvt cmdr supt"
)
_AFTER_NAMES = table(
    """st=street; dr=drive; ave|av=avenue; rd=road; blvd=boulevard; ln=lane; ct=court; pl=place;
    sq=square; hwy=highway; pkwy=parkway; ter=terrace; jr=junior; sr=senior; esq=esquire;
    inc=incorporated; ltd=limited; corp=corporation; co=company; bros=brothers; univ=university;
    assn|assoc=association; inst=institute; mtn=mountain; mts=mountains; expy|expwy=expressway;
    fwy=freeway; tpke=turnpike; cir=circle; trl=trail; hts=heights; jct=junction; plz=plaza;
    ctr=center; hosp=hospital; cres=crescent; twp=township; cty=county; utd=united;
    elem=elementary"""
)
_BEFORE_NUMBERS = table(
    """no|nr=number; nos=numbers; p|pg=page; pp=pages; fig=figure; figs=figures; vol=volume;
    vols=volumes; ch|chap=chapter; sec|sect=section; art=article; para|par=paragraph; pt=part;
    eq|eqn=equation; ex=example; op=opus; ep=episode; ver=version; rev=revision; ref=reference;
    apt=apartment; ste=suite; rm=room; fl=floor; ext=extension; tel=telephone; rt|rte=route;
    hwy=highway; c|ca=circa; b=born; d=died; est=established; max=maximum; min=minimum;
    prop=proposition; tab=table"""
)
_NUMBERED_WITHOUT_DOT = words("pp pg vol ch ext hwy rte rm ste apt pt ep")
_ANYWHERE = table(
    """vs=versus; approx=approximately; dept=department; govt=government; misc=miscellaneous;
    avg=average; appt=appointment; asst=assistant; attn=attention; bldg=building; mgr=manager;
    mgmt=management; intl=international; natl=national; qty=quantity; pkg=package; amt=amount;
    acct=account; mfg=manufacturing; incl=including; excl=excluding; esp=especially; cf=compare;
    viz=namely; ibid=ibid; pls|plz=please; thx=thanks; ctrl=control; cmd=command;
    addr=address; svc=service; elev=elevation;
    blvd=boulevard; hwy=highway; ltd=limited; pkwy=parkway; ppl=people; msgs=messages;
    mtg=meeting; tmrw|tmr=tomorrow; wknd=weekend; yr=year; wk=week; abt=about; sry=sorry;
    pkgs=packages; qtr=quarter; mfr=manufacturer"""
)
_WITH_DOT = table(
    """feat|ft=featuring; ed=edition; eds=editors; sess=session; cont=continued; temp=temperature;
    max=maximum; min=minimum; est=estimated; pop=population; orig=originally; prev=previous;
    vol=volume; ref=reference; trans=translated; illus=illustrated; abbr=abbreviation"""
)
_PHRASES = table(
    """e.g|eg.|e. g=for example; i.e|ie.|i. e=that is; a.k.a|aka=A K A; et al=et al; w/=with;
    w/o=without; b/c=because; c/o=care of; n/a=not applicable; ph.d=P H D; and/or=and or;
    he/she=he or she; his/her=his or her; him/her=him or her; s/he=she or he; yes/no=yes or no;
    either/or=either or; k-12=K through twelve; a-z=A to Z;
    tl dr=T L D R; yoy|y/y=year over year; qoq|q/q=quarter over quarter; ytd=year to date;
    b.sc|bsc=B S C; m.sc|msc=M S C"""
)
_STATES = table(
    """AL|Ala=alabama; AK=alaska; AZ|Ariz=arizona; AR|Ark=arkansas; CA|Cal|Calif=california;
    CO|Colo=colorado; CT|Conn=connecticut; DE|Del=delaware; FL|Fla=florida; GA|Ga=georgia;
    HI=hawaii; ID=idaho; IL|Ill=illinois; IN|Ind=indiana; IA=iowa; KS|Kan=kansas; KY|Ky=kentucky;
    LA|La=louisiana; ME=maine; MD|Md=maryland; MA|Mass=massachusetts; MI|Mich=michigan;
    MN|Minn=minnesota; MS|Miss=mississippi; MO|Mo=missouri; MT|Mont=montana; NE|Neb=nebraska;
    NV|Nev=nevada; NH=new hampshire; NJ=new jersey; NM=new mexico; NY=new york; NC=north carolina;
    ND=north dakota; OH=ohio; OK|Okla=oklahoma; OR|Ore=oregon; PA|Pa=pennsylvania; RI=rhode island;
    SC=south carolina; SD=south dakota; TN|Tenn=tennessee; TX|Tex=texas; UT=utah; VT|Vt=vermont;
    VA|Va=virginia; WA|Wash=washington; WV=west virginia; WI|Wis=wisconsin; WY|Wyo=wyoming"""
)
_NOT_ONLY_STATES = words("HI ID IN LA ME MD MA MS OH OK OR PA AL Cal Miss Pa Del Tex La Mo Ill")
_SIZES = table("lg|lge=large; med=medium; sm=small")
_COMPASS = table(
    "N=north; S=south; E=east; W=west; NE=northeast; NW=northwest; SE=southeast; SW=southwest"
)
_STREET_NAME = r"(?:\b[A-Z][A-Za-z'’]+|\d(?:st|nd|rd|th)) "
_COMMON_STREETS = words("main high wall market elm oak maple pine mill baker fleet broad")
_PLACES = words(
    """louis paul petersburg george john patrick mary james andrews augustine peter
    lucia thomas joseph everest fuji rainier hood vernon rushmore olympus kilimanjaro worth
    lauderdale myers collins wayne"""
)
_LETTERS_AND_DOT = rf"([A-Za-z]+){END}(?!['’][a-z])(\.?)"


@rule(_LETTERS_AND_DOT, triggers=_AFTER_NAMES)
def after_a_name(found: Found) -> Said:
    short, dot = found[1].lower(), found[2]
    if short not in _AFTER_NAMES or found.precedes("-[A-Za-z]"):
        return None
    if found[1].islower():
        is_street = short in ("st", "ave", "rd", "ln") and _is_street(found)
        is_company = short in ("inc", "corp") and not found.precedes(r"\. [a-z]")
        return _AFTER_NAMES[short] if is_street or is_company or short in ("jr", "sr") else None
    is_named = found.follows(r"\d(?:st|nd|rd|th) |[a-z], |& ") or found.follows_name
    if found[1].isupper() and (not dot or short in ("co", "ct", "pl")):
        return None
    if short in ("st", "dr"):
        is_title = found.precedes_name or (found.after.istitle() and found.follows(r"^\W*\w+ "))
        if found.follows(", ") or not is_named or (is_title and not _is_street(found)):
            return None
    elif not is_named and short not in ("inc", "ltd", "jr", "corp", "bros", "univ"):
        return None
    ends_before_names = short in ("st", "dr", "ave", "rd") and not found.precedes(r" [NS][EW]\b")
    return _AFTER_NAMES[short] + found.stop(before_names=ends_before_names)


@rule(_LETTERS_AND_DOT, triggers=_BEFORE_NUMBERS)
def before_a_number(found: Found) -> Said:
    short = found[1].lower()
    if short not in _BEFORE_NUMBERS or not found.precedes(
        r" ?#?\d| [IVX]+\b(?<! I)| I\b(?! [a-z]|['’])"
    ):
        return None
    if not found[2] and short not in _NUMBERED_WITHOUT_DOT:
        return None
    if short in ("c", "ca", "b", "d", "est") and not found.precedes(r" ?\d{3,4}\b"):
        return "estimated" if short == "est" else None
    if found[1].isupper() and (len(short) == 1 or found.text in ("PT", "EP", "APT")):
        return None
    # These are also words, and as such may end a sentence before one that starts with a number.
    is_word = short in ("no", "art", "fig", "figs", "apt", "max", "min", "par", "prop", "tab", "ex")
    if is_word and found[1].islower():
        is_predicate = found.follows(r"\b(?:was|is|said|say|says|or|of|answer|a|the)[,:]? ")
        if found.counts_things or (is_predicate and found.before != "the") or found.follows(r"\d "):
            return None
    if found[1] == "No" and found.follows(r"^\W*") and found.counts_things:
        return None
    return _BEFORE_NUMBERS[short]


@rule(_LETTERS_AND_DOT, triggers=_TITLES)
def title(found: Found) -> Said:
    short = found[1].lower()
    if short not in _TITLES or not (found[2] or short in _TITLES_WITHOUT_DOT):
        return None
    is_before_name = found.precedes(r" ?[A-Z]" if found[2] else " [A-Z]")
    if found[1].islower():
        is_typed_in_haste = short in ("mr", "mrs", "dr", "prof", "sgt", "capt")
        if short in ("st", "mt", "ft"):
            is_typed_in_haste = found.after.lower() in _PLACES and not found.follows(r"\d ")
        return _TITLES[short] if is_typed_in_haste and found.after else None
    is_shouted = found[2] and found.after.isupper()
    if found[1].isupper() and short not in ("mr", "mrs") and not is_shouted:
        return None
    if short in ("mr", "mrs", "dr", "prof", "messrs") or (short == "ms" and found[2]):
        return _TITLES[short] + ("" if is_before_name and short != "mrs" else found.stop())
    is_new_sentence = found.after.lower() in SENTENCE_OPENERS
    return _TITLES[short] if is_before_name and not is_new_sentence else None


@rule(_LETTERS_AND_DOT, triggers=[*_ANYWHERE, *_WITH_DOT, "v"])
def anywhere(found: Found) -> Said:
    short = found[1].lower()
    if found[1] == "v" and found.follows(r"[A-Z][\w.]* ") and found.precedes(" [A-Z]"):
        return "versus"
    if short in _WITH_DOT:
        is_credit = short in ("feat", "ft") and found.precedes_name
        is_credit &= found.follows_name or found.follows(r"(?:mix|song|single|track) |\(")
        is_short = found.precedes(r"[,)]| [a-z\d]") and short != "ft"
        is_meant = found[1].islower() and found[2] and (is_credit or is_short)
        return _WITH_DOT[short] if is_meant else None
    is_versus = short == "vs" and bool(found.before) and found.after != "Code"
    if short not in _ANYWHERE or (found[1].isupper() and not (is_versus or found[2])):
        return None
    return _ANYWHERE[short] + ("" if short in ("vs", "cf", "viz", "incl", "esp") else found.stop())


@rule(rf"({one_of(_SIZES)}){END}\.?(?= [a-z])", triggers=_SIZES)
def size(found: Found) -> Said:
    return _SIZES[found[1]] if found.follows(r"\d ") and found.after != "school" else None


@rule(rf"MoM{END}", starts="M")
def month_over_month(found: Found) -> Said:
    return "month over month"


@rule(rf"(?i:etc|&c){END}\.?", starts="&", triggers=["etc"])
def et_cetera(found: Found) -> Said:
    return "et cetera" + found.stop(before_names=True)


@rule(
    rf"(?i:({one_of(_PHRASES)}|tl;dr))(?:(?<=/)|{END})(?:(?<=\.[A-Za-z])\.|(?<= al)\.)?",
    starts=LETTERS,
    triggers=["aka", "et", "e", "w", "yoy", "qoq", "ytd"],
)
def phrase(found: Found) -> Said:
    said = _PHRASES[found[1].lower().replace(";", " ")]
    if found[1][:1].isupper() and found[1][-1:].isupper() and said in ("for example", "that is"):
        return None
    return said + ("" if said in ("for example", "that is") else found.stop())


@rule(
    rf"({one_of(_STATES)}){END}(?:(?<=[a-z])\.|(?<=[A-Z]))",
    starts=CAPITALS,
    triggers=[short.lower() for short in _STATES if short.istitle()],
)
def state(found: Found) -> Said:
    is_dateline = found.follows(r"^[A-Z. ]{4,}, ") and found.precedes(r" ?[-–—(]")
    if is_dateline:
        return _STATES[found[1]]
    if not found.follows(r"\b[A-Z][a-z]+, |\b[DRI]-"):
        return None
    is_placed = found.follows(r"\b(?:in|from|near|of) (?:[A-Z][a-z]+\.? )*[A-Z][a-z]+, ")
    # A dot before a comma shows a short form, though "Miss" and "Pa" may still address someone.
    is_placed |= found.text.endswith(".") and found.precedes(",") and found[1] not in ("Miss", "Pa")
    has_zip = found.precedes(r" \d{5}\b")
    if found[1] in _NOT_ONLY_STATES and not has_zip and (not is_placed or found.after.isupper()):
        return None
    return _STATES[found[1]] + found.stop(before_names=True)


@rule(rf"([NS][EW]?|[EW]){END}\.?", starts="NSEW")
def compass_point(found: Found) -> Said:
    if len(found[1]) == 2 and found.precedes(" winds?\\b"):
        return _COMPASS[found[1]]
    is_before_street = found.follows(r"(?:\d|\bon|\balong) ") and found.precedes(
        r" (?:[A-Z][a-z]+|\d+[a-z]{2}) [A-Z]"
    )
    is_before_street |= found.follows(r"\b(?:of|and|at|to|near|from) ") and found.precedes(
        r" (?:[A-Z][a-z]+|\d+[a-z]{2}) (?:St\.(?! [A-Z])|(?:Ave|Avenue|Blvd|Boulevard|Rd|Road)\b)"
    )
    is_after_street = len(found[1]) == 2 and found.follows(r"\b(?:St|Ave|Street|Avenue|Rd)\.?,? ")
    if is_before_street:
        return _COMPASS[found[1]]
    return _COMPASS[found[1]] + found.stop(before_names=True) if is_after_street else None


def _is_street(found: Found) -> bool:
    return found.before.lower() in _COMMON_STREETS or found.follows(
        rf"(?:\d+\w*|\b(?:on|down|along|onto)) (?:[NSEW]\.? )?(?:{_STREET_NAME})+|\d\w\w "
        r"|\b\d+ (?:[a-z]+ ){1,2}"
    )
