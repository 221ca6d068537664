"""Files put together byte by byte, with the arrangements of tags that real collections have."""

import itertools
import random
import struct
import zlib

ID3_FRAMES = {
    "TITLE": "TIT2",
    "ARTIST": "TPE1",
    "ALBUMARTIST": "TPE2",
    "GENRE": "TCON",
    "WORK": "TIT1",
    "GROUPING": "GRP1",
}
INFO_IDS = {"TITLE": b"INAM", "ARTIST": b"IART", "GENRE": b"IGNR", "ENCODING": b"ISFT"}
ID3V1_GENRES = {None: 255, "Blues": 0, "Jazz": 8}


def synchsafe(number):
    return bytes(number >> shift & 127 for shift in (21, 14, 7, 0))


def id3v2(fields, version=3, padding=0, extended=False, footer=False):
    frames = b""
    for name, text in fields.items():
        frame, body = ID3_FRAMES.get(name, "TXXX"), text.encode("latin-1")
        body = b"\0" + (name.encode() + b"\0" if frame == "TXXX" else b"") + body
        if version == 2:
            short = {"TIT2": b"TT2", "TPE1": b"TP1", "TPE2": b"TP2", "TCON": b"TCO", "TXXX": b"TXX"}
            frames += short[frame] + len(body).to_bytes(3, "big") + body
        else:
            frames += frame.encode() + synchsafe(len(body)) + b"\0\0" + body  # all are under 128 bytes
    body = frames + bytes(padding)
    if extended:
        body = struct.pack(">IHII", 10, 0x8000, padding, zlib.crc32(frames)) + body
    header = bytes([version, 0, 0x40 * extended | 0x10 * footer]) + synchsafe(len(body))
    return b"ID3" + header + body + (b"3DI" + header) * footer


def id3v1(fields):
    title, artist = (fields.get(name, "").encode("latin-1") for name in ("TITLE", "ARTIST"))
    return struct.pack("3s30s30s64xB", b"TAG", title, artist, ID3V1_GENRES[fields.get("GENRE")])


def ape(fields):
    keys = {"ALBUMARTIST": "Album Artist"}
    items = b"".join(
        struct.pack("<II", len(text.encode()), 0) + f"{keys.get(name, name.title())}\0{text}".encode()
        for name, text in fields.items()
    )
    header, footer = (
        struct.pack("<8sIIII8x", b"APETAGEX", 2000, len(items) + 32, len(fields), flags)
        for flags in (0xA0000000, 0x80000000)
    )
    return header + items + footer


def comments(fields):
    texts = [f"{name}={text}".encode() for name, text in fields.items()]
    return struct.pack("<II", 0, len(texts)) + b"".join(struct.pack("<I", len(text)) + text for text in texts)


def flac(bare, *blocks):
    """`blocks` are pairs of a type and its content, to follow the stream information."""
    at = 4
    while not bare[at] & 128:
        at += 4 + int.from_bytes(bare[at + 1 : at + 4], "big")
    audio = bare[at + 4 + int.from_bytes(bare[at + 1 : at + 4], "big") :]
    blocks = [(0, bare[8:42]), *blocks]
    return (
        b"fLaC"
        + b"".join(
            bytes([kind | 128 * (i == len(blocks) - 1)]) + len(content).to_bytes(3, "big") + content
            for i, (kind, content) in enumerate(blocks)
        )
        + audio
    )


def chunk(name, content, order="little"):
    return name + len(content).to_bytes(4, order) + content + bytes(len(content) % 2)


def info(fields, encoding="utf-8"):
    items = [
        chunk(INFO_IDS[name], text.encode(encoding) + b"\0")
        for name, text in fields.items()
        if name in INFO_IDS
    ]
    return chunk(b"LIST", b"INFO" + b"".join(items))


def bext():
    return chunk(b"bext", struct.pack("256s32s314x", b"Take 3", b"Recorder"))


def iff(bare, before=b"", behind=b""):
    """A WAV or AIFF file with more chunks around its audio."""
    order, at = ("little", bare.index(b"data")) if bare.startswith(b"RIFF") else ("big", bare.index(b"SSND"))
    return chunk(bare[:4], bare[8:at] + before + bare[at:] + behind, order)


def dsf(audio, tag):
    form = struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 2, 2, 2822400, 1, 4 * len(audio), 4096, 0)
    stream = form + b"data" + struct.pack("<Q", 12 + len(audio)) + audio
    end = 28 + len(stream)
    return struct.pack("<4s3Q", b"DSD ", 28, end + len(tag), end if tag else 0) + stream + tag


SONG = {"TITLE": "Café", "ARTIST": "Someone"}
CONTENTS = {
    "empty": {},
    "gain": {"REPLAYGAIN_TRACK_GAIN": "-3.00 dB", "LYRICS": "La la"},
    "encoder": {"ENCODING": "Encoder 1"},
    "song": SONG,
    "album": {**SONG, "ALBUMARTIST": "Several"},
    "blues": {**SONG, "GENRE": "Blues"},
}


def choices(name, make, *contents):
    return {f"{name}-{content}": make(CONTENTS[content]) for content in contents}


def arrangements(bare, seed, most):
    """Names and bytes: for each container, up to `most` of all the ways to fill its places for tags."""
    nothing = {"": b""}
    id3_tags = {
        **choices("v23", id3v2, "empty", "gain", "album", "blues"),
        **choices("v24", lambda fields: id3v2(fields, 4, padding=300), "empty", "song"),
    }
    leading = {
        **nothing,
        **id3_tags,
        **choices("v22", lambda fields: id3v2(fields, 2), "song"),
        **choices("doubled", lambda fields: id3v2({}, padding=20) + id3v2(fields, 4), "song", "blues"),
    }
    apes = nothing | choices("ape", ape, "empty", "gain", "album", "blues")
    appended = choices("appended", lambda fields: id3v2(fields, 4, footer=True), "album")
    last = nothing | choices("v1", id3v1, "empty", "song", "blues")
    one_block = choices("vorbis", lambda fields: [(4, comments(fields))], "empty", "gain", "song", "blues")
    two_blocks = choices("second", lambda fields: [(4, comments({})), (4, comments(fields))], "song", "blues")
    blocks = {"": []} | one_block | two_blocks
    lists = nothing | choices("info", info, "empty", "encoder", "song", "blues")

    def id3_chunks(order):
        chunks = {name: chunk(b"ID3 ", tag, order) for name, tag in id3_tags.items()}
        return nothing | chunks | {"doubled": chunks["v23-album"] + chunks["v23-blues"]}

    def stream(end):
        return lambda before, *behind: before + bare[end] + b"".join(behind)

    def whole(end):
        return lambda *behind: bare[end] + b"".join(behind)

    recipes = {
        "mp3": (stream("mp3"), leading, apes | appended, last),
        "tta": (stream("tta"), nothing | id3_tags, apes, last),
        "aac": (stream("aac"), id3_tags, apes, last),
        "wv": (whole("wv"), apes, last),
        "flac": (
            lambda before, found, padding, behind: before + flac(bare["flac"], *found, *padding) + behind,
            nothing | id3_tags,
            blocks,
            {"": [], "padding": [(1, bytes(100))]},
            last,
        ),
        "wav": (
            lambda extension, first, tag, second: iff(bare["wav"], extension + first, tag + second),
            nothing | {"bext": bext()},
            lists,
            id3_chunks("little"),
            nothing | choices("late", info, "song"),
        ),
        "aiff": (
            lambda text, tag: iff(bare["aiff"], text, tag),
            nothing | {"note": chunk(b"ANNO", b"A note", "big"), "name": chunk(b"NAME", b"Name", "big")},
            id3_chunks("big"),
        ),
        "dsf": (lambda tag: dsf(bare["dsf"], tag), nothing | id3_tags),
        **{end: (whole(end), nothing | choices("v1", id3v1, "song")) for end in ("ogg", "opus", "m4a")},
        "wma": (whole("wma"), nothing),
    }
    chance = random.Random(seed)
    for end, (compose, *places) in recipes.items():
        ways = list(itertools.product(*places))
        for way in chance.sample(ways, min(most, len(ways))):
            name = "+".join(filter(None, way)) or "none"
            yield f"{name}.{end}", compose(*(place[key] for place, key in zip(places, way, strict=True)))
