"""Who the composer model knows, and the era of everyone in its data. The eras are model-labelled."""

import re
import unicodedata

ERAS = ["Renaissance", "Baroque", "Classical", "Romantic", "Modern"]

# Those whom a listener would look for, and of whom there are enough files.
KNOWN = {
    "Renaissance": "Byrd, Dowland, Monteverdi",
    "Baroque": "Bach, Corelli, Couperin, Handel, Scarlatti, Vivaldi",
    "Classical": "Beethoven, C.P.E. Bach, Clementi, Giuliani, Haydn, Hummel, Mozart, Paganini, Sor",
    "Romantic": """Albéniz, Brahms, Burgmüller, Chopin, Dvořák, Fauré, Grieg, Liszt, Mendelssohn,
        Rachmaninoff, Schubert, Schumann, Tárrega, Tchaikovsky, Verdi""",
    "Modern": """Bartók, Debussy, Joplin, Piazzolla, Poulenc, Ravel, Satie, Scriabin, Shostakovich,
        Villa-Lobos""",
}

# The others, as the data spells them. One who is in neither list is left out.
STRANGERS = {
    "Renaissance": "cutting gibbons holborne leroy maier milan mudarra narvaez robinson",
    "Baroque": """albinoni buxehude clarke frescobaldi lawes leclair logy losy murcia pachelbel purcell
        rameau sanz soler visee weiss""",
    "Classical": """aguado carcassi carulli cramer czerny diabelli dussek jcbach kozeluh kuhlau legnani
        mehul molino paradisi pleyel schuster""",
    "Romantic": """alkan ambroise arcas arensky balakirev bellini bliss bond borodin broca bruch busoni
        chabrier chaminade coleridge coste czibulka ferranti field flotow franck fucick ganne german
        godowsky gottschalk granados hays heinrich heller herbert herold hewitt hiller ivanovici jakobowski
        jensen komzak kreisler lange lavallee llobet lyssenko maccunn medtner mertz meyerbeer moszkowski
        mussorgsky peterson-berger raff regondi rimsky-korsakov rossini russell saint-saens sarasate sinding
        smetana strauss sullivan suppe thomas towne tucker vinas wagner wallace weber webster wieniawski
        wolf""",
    "Modern": """bacewitz barber barrios berg bloch britten brouwer carlevaro castelnuovo-tedesco chasins
        copland duarte dyens enescu ewazen falla garoto gershwin ginastera gnattali grainger griffes holst
        janacek jobim lauro moreno-torroba nazareth ponce prokofiev pujolm rodrigo stravinski tansman turina
        vaughan york""",
}

# Second spellings in the data.
SPELLINGS = {
    "balakirew": "balakirev",
    "burgmueller": "burgmuller",
    "de-falla": "falla",
    "mussorgski": "mussorgsky",
    "rachmaninov": "rachmaninoff",
    "skriabin": "scriabin",
    "torroba": "moreno-torroba",
}


def key_of(name: str) -> str:
    """One spelling for each composer: small letters, without accents, stops or spaces."""
    key = re.sub(r"[^a-z-]", "", unicodedata.normalize("NFKD", name).lower())
    return SPELLINGS.get(key, key)


NAMES = {key_of(name): name.strip() for names in KNOWN.values() for name in names.split(",")}
ERA_OF = {key_of(name): era for era, names in KNOWN.items() for name in names.split(",")}
ERA_OF |= {key: era for era, keys in STRANGERS.items() for key in keys.split()}
