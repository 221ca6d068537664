"""Writes seeds for the fuzzer of tags to a folder: the smallest of each container, with tags."""

import struct
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "cli"))
from arrangements import SONG, arrangements, chunk, comments


def atom(name, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), name) + b"".join(parts)


def ogg(*packets):
    return b"".join(
        struct.pack("<5sBQIII2B", b"OggS", 2 * (number == 0), 0, 1, number, 0, 1, len(packet)) + packet
        for number, packet in enumerate(packets)
    )


def asf_object(guid, content):
    return bytes.fromhex(guid) + struct.pack("<Q", 24 + len(content)) + content


mpeg_frame = b"\xff\xf3\x14\xc0" + b"a" * 20  # the shortest there is
track = atom(
    b"trak", atom(b"mdia", atom(b"minf", atom(b"stbl", atom(b"stco", struct.pack(">3I", 0, 1, 20)))))
)
items = atom(b"meta", bytes(4), atom(b"ilst", atom(b"\xa9gen", atom(b"data", b"\0\0\0\1\0\0\0\0Soul"))))
asf_objects = [
    asf_object("a1dcab8c47a9cf118ee400c00c205365", bytes(80)),
    asf_object("9107dcb7b7a9cf118ee600c00c205365", bytes(72)),
    asf_object("b503bf5f2ea9cf118ee300c00c205365", bytes(22)),
]
BARE = {
    "mp3": mpeg_frame * 5,
    "aac": b"\xff\xf1audio",
    "tta": b"TTA1audio",
    "wv": b"wvpkaudio",
    "flac": b"fLaC\x80\0\0\x22" + bytes(34) + b"audio",
    "wav": chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", bytes(16)) + chunk(b"data", b"audio")),
    "aiff": chunk(b"FORM", b"AIFF" + chunk(b"SSND", b"audio", "big"), "big"),
    "ogg": ogg(b"\1vorbis", b"\3vorbis" + comments(SONG) + b"\1", b"\5vorbis", b"audio"),
    "opus": ogg(b"OpusHead", b"OpusTags" + comments(SONG), b"audio"),
    "m4a": atom(b"ftyp", b"M4A ") + atom(b"mdat", b"audio") + atom(b"moov", track, atom(b"udta", items)),
    "wma": asf_object("3026b2758e66cf11a6d900aa0062ce6c", b"\3\0\0\0\1\2" + b"".join(asf_objects)) + b"audio",
    "dsf": b"audio",
}

for name, content in arrangements(BARE, seed=0, most=20):
    (Path(sys.argv[1]) / name).write_bytes(content)

sheet = b'CUESHEET=FILE "a.wav" WAVE\nTRACK 01 AUDIO\nTITLE "One"\nINDEX 01 00:00:00\n'
block = struct.pack("<III", 0, 1, len(sheet)) + sheet
(Path(sys.argv[1]) / "cue.flac").write_bytes(
    b"fLaC\0\0\0\x22" + bytes(34) + b"\x84" + len(block).to_bytes(3, "big") + block + b"audio"
)
