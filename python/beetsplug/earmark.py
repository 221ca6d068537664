"""Sets genre, mood and more by ear, on import and with `beet earmark`. The library chooses the values."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from optparse import Values
from typing import Any

import mediafile
from beets import ui
from beets.importer import ImportSession, ImportTask
from beets.library import Item, Library
from beets.plugins import BeetsPlugin
from confuse import ConfigValueError
from earmark import _core
from mutagen.id3 import ID3

SEPARATOR = "; "
NOTE = (
    "EARMARK_"  # before a field's name, for the one that lists what Earmark wrote, which is not learnt from
)
# The fields of beets, by Earmark's names.
USUAL_FIELDS = {"GENRE": "genres", "MOOD": "mood"}
EXTRA_FIELDS = {
    "bpm": {"BPM": "bpm"},
    "key": {"INITIALKEY": "initial_key"},
    "energy": {"ENERGYLEVEL": "energy_level"},
    "style": {"STYLE": "style"},
}


def split(text: str | None) -> list[str]:
    return [value.strip() for value in (text or "").split(";") if value.strip()]


def keep_in_v23(tags: ID3, key: str) -> None:
    """Saving as ID3v2.3 would drop TMOO, which is the only frame that MPD takes a mood from."""

    def convert() -> None:
        frames = tags.getall(key)
        ID3.update_to_v23(tags)
        tags.setall(key, frames)

    tags.update_to_v23 = convert  # type: ignore[method-assign]


class JoinedField(mediafile.MediaField):  # type: ignore[misc]  # mediafile has no types
    """Several values in the file, which beets sees as one text. They go where the command puts them."""

    def __init__(self, name: str, frame: str = "", asf: str = "", id3: str = "", mp4: str = "") -> None:
        self.user_frame = mediafile.MP3ListDescStorageStyle(id3 or name)
        self.own_frame = mediafile.MP3ListStorageStyle(frame) if frame else self.user_frame
        super().__init__(
            self.own_frame,
            self.user_frame,
            mediafile.MP4ListStorageStyle(f"----:com.apple.iTunes:{mp4 or name}"),
            mediafile.ListStorageStyle(name),
            mediafile.ASFStorageStyle(asf or name),
        )

    def __get__(self, file: mediafile.MediaFile, owner: type | None = None) -> str | None:
        for style in self.styles(file.mgfile):
            texts = style.get_list(file.mgfile) or []
            decoded = [
                text.decode(errors="replace") if isinstance(text, bytes) else str(text) for text in texts
            ]
            if values := split(SEPARATOR.join(decoded)):
                return SEPARATOR.join(values)
        return None

    def __set__(self, file: mediafile.MediaFile, text: str | None) -> None:
        self.__delete__(file)
        if not (values := split(text)):
            return
        if file.id3v23:  # which has one value in a frame
            values = [SEPARATOR.join(values)]
            self.user_frame.set_list(file.mgfile, values)
            if self.own_frame is not self.user_frame:
                keep_in_v23(file.mgfile.tags, self.own_frame.key)
        next(self.styles(file.mgfile)).set_list(file.mgfile, values)


class StyleField(JoinedField):
    """An item's `style` is empty until it is read from the file, and must not clear the file's."""

    def __set__(self, file: mediafile.MediaFile, text: str | None) -> None:
        if text:
            super().__set__(file, text)


def values_of(item: Item, name: str) -> list[str]:
    value = item.get(name, with_album=False)
    return list(value) if isinstance(value, list) else split(str(value or ""))


def for_beets(field: str, values: list[str]) -> list[str] | str:
    if field == "GENRE":
        return values
    if field.removeprefix(NOTE) == "BPM":  # beets holds a whole number
        values = [str(int(float(value) + 0.5)) for value in values]
    return SEPARATOR.join(values)


def spell_key(item: Item, path: bytes, tags: dict[str, Any]) -> None:
    """beets holds a Camelot key as "8a", and DJ programs look for "8A"."""
    key = tags.get("initial_key") or ""
    if key[:-1].isdigit() and key.endswith(("a", "b")):
        tags["initial_key"] = key.upper()


def take_missing_from_file(item: Item, names: Iterable[str]) -> None:
    """The file may have values from before the plugin was on, or from the command. They count as present."""
    if missing := [name for name in names if not values_of(item, name)]:
        with suppress(mediafile.UnreadableFileError):
            file = mediafile.MediaFile(item.path)
            item.update({name: value for name in missing if (value := getattr(file, name))})


class EarmarkPlugin(BeetsPlugin):
    def __init__(self) -> None:
        super().__init__()
        self.config.add({"auto": True, "force": False, "all_moods": False, "whole": False, "library": None})
        self.config.add({"also": [], "key_style": "standard", "bpm_range": ""})
        self.also = [name for word in self.config["also"].as_str_seq() for name in word.split(",") if name]
        self.shown = dict(USUAL_FIELDS)
        for name in self.also:
            if name not in EXTRA_FIELDS:
                raise ConfigValueError(f"earmark: `also` takes {', '.join(EXTRA_FIELDS)}, not {name}")
            self.shown |= EXTRA_FIELDS[name]
        notes = {NOTE + field: (NOTE + field).lower() for field in self.shown}
        self.fields = self.shown | notes
        if "key" in self.also:
            self.register_listener("write", spell_key)
        if self.config["auto"].get(bool):
            self.import_stages = [self.on_import]
        fields = {
            "mood": JoinedField("MOOD", frame="TMOO", asf="WM/Mood"),
            "energy_level": JoinedField("ENERGYLEVEL", id3="EnergyLevel", mp4="energylevel"),
            "style": StyleField("STYLE"),
            **{name: JoinedField(note) for note, name in notes.items()},
        }
        for name, field in fields.items():
            if name in self.fields.values() and name not in mediafile.MediaFile.fields():
                self.add_media_field(name, field)

    def commands(self) -> list[ui.Subcommand]:
        command = ui.Subcommand("earmark", help="set genre, mood and more by ear")
        command.parser.add_option(
            "-f", "--force", action="store_true", help="replace the values that are there"
        )
        command.parser.add_option(
            "-p", "--pretend", action="store_true", help="show the changes and make none"
        )
        command.func = self.on_command
        return [command]

    def on_import(self, session: ImportSession, task: ImportTask) -> None:
        for item in self.label(task.imported_items(), self.config["force"].get(bool)):
            item.store()

    def on_command(self, library: Library, options: Values, query: list[str]) -> None:
        for item in self.label(list(library.items(query)), options.force or self.config["force"].get(bool)):
            ui.show_model_changes(item, fields=list(self.shown.values()))
            if not options.pretend:
                item.try_sync(ui.should_write(), False)

    def label(self, items: Sequence[Item], force: bool) -> list[Item]:
        """Gives the items the labels that `earmark tag` would, and returns those that changed."""
        by_path = {os.fsdecode(item.path): item for item in items}
        present = {}
        for path, item in by_path.items():
            take_missing_from_file(item, self.fields.values())
            present[path] = {field: values_of(item, name) for field, name in self.fields.items()}
        settings = _core.Settings(
            library=self.config["library"].as_filename() if self.config["library"].get() else None,
            whole=self.config["whole"].get(bool),
        )
        try:
            options = _core.TagOptions(
                replace=force,
                all_moods=self.config["all_moods"].get(bool),
                also=self.also,
                key_style=self.config["key_style"].as_str(),
                bpm_range=str(self.config["bpm_range"].get() or ""),
            )
            plan = _core.plan_fields(present, options, settings)
        except _core.Error as error:
            raise ConfigValueError(f"earmark: {error}") from error
        changed = []
        for file, fields, message in plan:
            item = by_path[os.fspath(file)]
            if message:
                self._log.warning("{}: {}", file, message)
            for field, values in fields.items():
                if field in self.fields:  # beets has no place for another program's KEY or TEMPO
                    item[self.fields[field]] = for_beets(field, values)
            if fields:
                changed.append(item)
        return changed
