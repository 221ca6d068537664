"""Writes seeds for the fuzzer of text to a folder."""

import sys
from pathlib import Path

CUE_SHEET = (
    'REM GENRE "Variété"\r\nTITLE "An "Album""\r\nFILE "a.wav" WAVE\r\nTRACK 01 AUDIO\r\nPERFORMER A\r\n'
    "INDEX 01 00:00:00\r\nFILE b c.wav WAVE\r\nTRACK 02 MODE1/2352\r\nINDEX 00 101:59:74\r\n"
)
PLAYLIST = (
    "#EXTM3U\n#EXTINF:7,Café\n#EXTVLCOPT:start-time=1.5\ntext.cpp#t=1.5,3\n..\\FUZZ\\run.sh#2\n#1 a.mp3\n"
    'text.cpp#/../a.cue/track0003\nd:\\music\\a.mp3\nfile://localhost/C:/a%20b.mp3\n"\\\\nas\\é"\nhttp://a.invalid/'
)
# In the order of the readers in text.cpp.
SEEDS = [
    [CUE_SHEET.encode(encoding) for encoding in ("utf-8", "utf-16", "cp1252")],
    [PLAYLIST.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")],
    [text.encode() for text in ('x + y & #1 100%?<"\x01\uffff]]>', "file:/../ a\r\n", "C:/\\")],
    [
        text.encode()
        for text in ("F♯ minor", "11A - F#m", "A#m +50", "128,5 BPM", "1h30m", "1:30:00", "0.6-0.9")
    ],
    [
        text.encode()
        for text in ('Doom; not this; "none"', "not 8A; Am", "127.5; not 64", "e\u0301\u00a0\u037e")
    ],
    ["rock\tRock\nR&B\tSoul; Funk\nsoul\tFunk\nOther\t\n\tVarie\u0301té\u037e".encode()],
]

for reader, texts in enumerate(SEEDS):
    for number, text in enumerate(texts):
        (Path(sys.argv[1]) / f"{reader}-{number}").write_bytes(bytes([reader]) + text)
