"""Sets genre and mood by ear, on import and with `beet earmark`. The library chooses the values."""

import os
from collections.abc import Sequence
from contextlib import suppress
from optparse import Values

import mediafile
from beets import ui
from beets.importer import ImportSession, ImportTask
from beets.library import Item, Library
from beets.plugins import BeetsPlugin
from earmark import _core
from mutagen.id3 import ID3

SEPARATOR = "; "
# The fields of beets, by Earmark's names. The last two list what Earmark wrote, which is not learnt from.
FIELDS = {"GENRE": "genres", "MOOD": "mood", "EARMARK_GENRE": "earmark_genre", "EARMARK_MOOD": "earmark_mood"}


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

    def __init__(self, name: str, frame: str = "", asf: str = "") -> None:
        self.user_frame = mediafile.MP3ListDescStorageStyle(name)
        self.own_frame = mediafile.MP3ListStorageStyle(frame) if frame else self.user_frame
        super().__init__(
            self.own_frame,
            self.user_frame,
            mediafile.MP4ListStorageStyle(f"----:com.apple.iTunes:{name}"),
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


def values_of(item: Item, name: str) -> list[str]:
    value = item.get(name, with_album=False)
    return list(value) if isinstance(value, list) else split(value)


def take_missing_from_file(item: Item) -> None:
    """The file may have values from before the plugin was on, or from the command. They count as present."""
    if missing := [name for name in FIELDS.values() if not values_of(item, name)]:
        with suppress(mediafile.UnreadableFileError):
            file = mediafile.MediaFile(item.path)
            item.update({name: value for name in missing if (value := getattr(file, name))})


class EarmarkPlugin(BeetsPlugin):
    def __init__(self) -> None:
        super().__init__()
        self.config.add({"auto": True, "force": False, "all_moods": False, "whole": False, "library": None})
        if self.config["auto"].get(bool):
            self.import_stages = [self.on_import]
        fields = {
            "mood": JoinedField("MOOD", frame="TMOO", asf="WM/Mood"),
            "earmark_genre": JoinedField("EARMARK_GENRE"),
            "earmark_mood": JoinedField("EARMARK_MOOD"),
        }
        for name, field in fields.items():
            if name not in mediafile.MediaFile.fields():
                self.add_media_field(name, field)

    def commands(self) -> list[ui.Subcommand]:
        command = ui.Subcommand("earmark", help="set genre and mood by ear")
        command.parser.add_option(
            "-f", "--force", action="store_true", help="replace existing genres and moods"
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
            ui.show_model_changes(item, fields=["genres", "mood"])
            if not options.pretend:
                item.try_sync(ui.should_write(), False)

    def label(self, items: Sequence[Item], force: bool) -> list[Item]:
        """Gives the items the labels that `earmark tag` would, and returns those that changed."""
        by_path = {os.fsdecode(item.path): item for item in items}
        present = {}
        for path, item in by_path.items():
            take_missing_from_file(item)
            present[path] = {field: values_of(item, name) for field, name in FIELDS.items()}
        settings = _core.Settings(
            library=self.config["library"].as_filename() if self.config["library"].get() else None,
            whole=self.config["whole"].get(bool),
        )
        changed = []
        all_moods = self.config["all_moods"].get(bool)
        for file, fields, message in _core.plan_fields(present, force, all_moods, settings):
            item = by_path[os.fspath(file)]
            if message:
                self._log.warning("{}: {}", file, message)
            for field, values in fields.items():
                item[FIELDS[field]] = values if field == "GENRE" else SEPARATOR.join(values)
            if fields:
                changed.append(item)
        return changed
