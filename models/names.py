"""What the sources' own names for music mean in Earmark's labels. All of this is model-labelled."""

import re

import numpy as np
import pandas as pd
from common import Array

# MusAV has 1,409 names of genres. The first pattern that a name matches gives its label. English puts the
# head word last ("folk metal" is metal), so most patterns hold to the end. "" is for a misleading name.
GENRE_PATTERNS = [
    ("", r"beach house|outsider$|^(brazilian|trap) funk|^funk (150|bh|cap|pau)|afro ?soul|^ambient folk"),
    ("", r"^nightcore|^hardcore$|rhythm and blues|^soul flow|^folkmusik|^trancecore"),
    ("Dance", r"(dark|happy|uptempo) hardcore|hardcore techno|speedcore|frenchcore|gabba|hardtekk"),
    ("Hip-Hop", r"hip hop$|\brap\b(?! metal)|\btrap\b(?! (soul|pop|metal))|drill$|boom bap|phonk|crunk"),
    ("Hip-Hop", r"grime$|suomirap|plugg|hyphy|nerdcore|turntablism|chopped and screwed|pop urbaine"),
    ("Metal", r"metal$|metalcore|deathcore|grind$|doom$|sludge|thrash$|nwo\w+hm|blackgaze|black death"),
    ("Metal", r"mathcore"),
    ("Rock", r"post punk|dance punk|synth punk|elektropunk"),
    ("Punk", r"punk$(?<!cyberpunk)(?<!steampunk)|^punk |hardcore$|\boi$|screamo|skramz|straight edge|ukhc"),
    ("Punk", r"crack rock steady|orgcore|queercore|riot grrrl|thrash core|\bemo$"),
    ("Rock", r"rock$|^rock\b|rock (italiano|mexicano|revival)|grunge|shoegaze|prog$|rockabilly|psychobilly"),
    ("Rock", r"rock and roll|britpop|heavy psych|nu gaze|new wave$|madchester|freakbeat|surf"),
    ("Disco", r"disco$"),
    ("Dance", r"house$|trance$|hardstyle|euro(dance|beat)|edm$|hands up|big room|jumpstyle|^rave$"),
    ("Dance", r"forest psy|^(uk|russian|australian|bubblegum|italo) dance|complextro|nitzhonot|cantaditas"),
    ("Dance", r"brazilian bass"),
    ("Ambient", r"ambient$|^drone$|new age|^meditation|binaural|healing|reiki|^sleep|chakra|^massage"),
    ("Ambient", r"psychill"),
    ("Electronic", r"electronica?\b|electro$|techno$|tronica$|idm$|step$|dubsteppe|\bdnb|deep liquid"),
    ("Electronic", r"sambass|break(s|beat|core)$|downtempo|chill out|(synth|vapor|chill)wave|chiptune|8 bit"),
    ("Electronic", r"schranz|big beat|broken beat|footwork|future bass|uk bass|french touch"),
    ("Electronic", r"high tech minimal|wonky"),
    ("Reggae", r"^reggae\b|reggae$|\bdub$|dancehall|\bska$|ska revival|ragga|lovers rock|jawaiian"),
    ("Latin", r"cumbia|salsa|bachata|merengue|reggaeton|^banda\b|norteno|mariachi|corrido|bolero|vallenato"),
    ("Latin", r"tango|samba$|bossa nova|pagode|forro|sertanejo|cuarteto|timba|charanga|cubaton|perreo"),
    ("Latin", r"grupera|sierreno|regional mexican|tex mex|chamame|tierra caliente|tololoche|^porro|^axe$"),
    ("Latin", r"piseiro|^latin (arena |viral )?pop|urbano espanol|^rkt|^tropical$|brega"),
    ("Latin", r"musica (llanera|criolla)"),
    ("Country", r"country$|^country road|bluegrass|bakersfield|nashville sound|red dirt|americana"),
    ("Blues", r"blues$|barrelhouse"),
    ("Jazz", r"jazz$|^jazz (?!pop|funk)|jazz (fusion|trio)|big band|smooth saxophone|swing revival"),
    ("Funk", r"funk$|^go go|brazilian boogie|minneapolis sound"),
    ("Soul", r"soul$|r and b$|motown|quiet storm|souldies|new jack swing"),
    ("Classical", r"(?<!indian )classical$|classical organ|baroque|orchestra$|opera$|choir$|choral"),
    ("Classical", r"renaissance|romantic era|impressionism|jugendchor|orthodox chant|^lute|brass quintet"),
    ("Classical", r"italian tenor"),
    ("Folk", r"folk$|folk (revival|argentino)|fiddle|singer songwriter|string band|liedermacher|rebel song"),
    ("Pop", r"pop$|^pop\b(?! rock)|pop (rock|francais)|idol$|eurovision|girl group"),
]

# A family that a name holds as well as its label's.
FAMILY_WORDS = {
    "Blues": r"\bblues\b",
    "Classical": r"\bclassical\b",
    "Country": r"\bcountry\b",
    "Electronic": r"\b(electro|synth|ambient|dance\b)",
    "Folk": r"\bfolk",
    "Hip-Hop": r"\b(hip|t?rap)\b",
    "Jazz": r"\bjazz\b",
    "Latin": r"\b(latin|cumbia)\b",
    "Pop": r"pop\b",
    "Reggae": r"\b(reggae|ska)\b",
    "Rock": r"\b(rock|punk|metal)\b",
    "Soul": r"\b(soul|funk|disco)\b",
}

# The labels that the other sources' names may stand for, where that is not the name itself.
MEANINGS = {
    "hiphop": ["Hip-Hop"],
    "rap": ["Hip-Hop"],
    "rock": ["Rock", "Punk"],
    "pop/rock": ["Pop", "Rock", "Metal", "Punk"],
    "electronic": ["Electronic", "Ambient", "Dance"],
    "r&b": ["Soul", "Funk", "Disco"],
    "new age": ["Ambient"],
}

# The same for Discogs' 400 styles, which are written "Genre---Style". "A/B" is half of each.
DISCOGS_PATTERNS = [
    ("", r"^Non-Music|^Brass|^Children|Modern Classical|Electronic---(Neofolk|Latin|New Wave)"),
    ("Soul", r"Hip Hop---RnB"),
    ("Hip-Hop", r"^Hip Hop|Electronic---(Hip Hop|Grime)"),
    ("Disco", r"---(Euro-|Italo-|Nu-)?Disco$|---Boogie$|Hi NRG"),
    ("Pop/Rock", r"Pop Rock|Soft Rock"),
    ("Pop/Electronic", r"Synth-pop"),
    ("Folk/Rock", r"Folk Rock"),
    ("Pop", r"^Pop|Dance-pop"),
    ("Metal", r"^Rock.*(Metal|Thrash|grind|Grindcore|Deathcore)"),
    ("Punk", r"^Rock.*(Pop Punk|---Punk|Hardcore|Oi|Crust|Emo)"),
    ("Folk", r"^Rock.*(Acoustic|Neofolk)|Country---(Folk|Celtic|Nordic)"),
    ("Country", r"---(Country|Bluegrass|Hillbilly|Honky Tonk|Country Rock)$"),
    ("Rock", r"^Rock"),
    ("Ambient", r"^Electronic.*(Ambient|Drone|New Age|Berlin)"),
    ("Dance", r"^Electronic.*(House|Trance|Euro|Italod|Hands Up|Hardstyle|Hardcore|Jumpstyle|Makina|Gabber)"),
    ("Electronic", r"^Electronic"),
    ("Funk", r"^Funk / Soul---.*(Funk|Afrobeat)"),
    ("Soul", r"^Funk"),
    ("Classical", r"^Classical|---Score"),
    ("Blues", r"^Blues"),
    ("Jazz", r"^Jazz"),
    ("Latin", r"^Latin"),
    ("Reggae", r"^Reggae"),
]

# For a style's own genre: the names that give the genre alone, and so neither have the style nor rule it out.
VAGUE = {
    "Blues": r"blues$",
    "Classical": r"classical$",
    "Electronic": r"(electronica?|electro|edm|dance)$",
    "Hip-Hop": r"(hip hop|rap)$|^rap ",
    "Jazz": r"jazz$",
    "Latin": r"^(latin|urbano|tropical)",
    "Reggae": r"reggae",
    "Rock": r"^\w+ (metal|punk)$|^metal$|^punk ",
}

# The MIREX-like set gives each clip one word, from one of five clusters: 1 rousing, 2 cheerful, 3 wistful,
# 4 humorous and 5 aggressive. For each mood, the clusters and the other words that it fits.
MIREX_FITS = {
    "Positive": ["Cluster 1", "Cluster 2", "Cluster 4"],
    "Negative": ["Cluster 3", "Cluster 5"],
    "Happy": ["Cluster 1", "Cluster 2", "Cluster 4"],
    "Sad": ["Cluster 3"],
    "Aggressive": ["Cluster 5", "Rowdy"],
    "Relaxing": ["Cluster 3", "Sweet", "Amiable-good natured"],
    "Driving": ["Cluster 1", "Cluster 5", "Rollicking"],
    "Horror": ["Cluster 5", "Brooding"],
}


def label_of(name: str, patterns: list[tuple[str, str]]) -> str:
    """The label of the first pattern that the name matches, or nothing."""
    return next((label for label, pattern in patterns if re.search(pattern, name)), "")


def fits_of(mirex: pd.DataFrame, words: list[str]) -> Array:
    """For each clip of the MIREX-like set, whether its cluster or its word is one of these."""
    return np.asarray(mirex.mood_cluster.isin(words) | mirex.mood.isin(words))
