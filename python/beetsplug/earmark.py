"""Sets genre and mood by ear, on import and with `beet earmark`."""

import os
from collections.abc import Sequence
from optparse import Values

import earmark
import mediafile
from beets import ui
from beets.importer import ImportSession, ImportTask
from beets.library import Item, Library
from beets.plugins import BeetsPlugin


def text_field(name: str, id3: mediafile.StorageStyle | None = None, asf: str = "") -> mediafile.MediaField:
    return mediafile.MediaField(
        id3 or mediafile.MP3DescStorageStyle(name),
        mediafile.MP4StorageStyle(f"----:com.apple.iTunes:{name}"),
        mediafile.StorageStyle(name),
        mediafile.ASFStorageStyle(asf or name),
    )


class EarmarkPlugin(BeetsPlugin):
    def __init__(self) -> None:
        super().__init__()
        self.config.add({"auto": True, "force": False, "whole": False, "library": None})
        if self.config["auto"].get(bool):
            self.import_stages = [self.on_import]
        # The last two list what Earmark wrote, so that `--from-tags` does not take it for truth.
        fields = {
            "mood": text_field("MOOD", mediafile.MP3StorageStyle("TMOO"), "WM/Mood"),
            "earmark_genre": text_field("EARMARK_GENRE"),
            "earmark_mood": text_field("EARMARK_MOOD"),
        }
        for name, field in fields.items():
            if not hasattr(mediafile.MediaFile, name):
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
        """Gives the items the labels that Earmark is sure of, and returns those that changed."""
        wanting = {
            os.fsdecode(item.path): item for item in items if force or not (item.genres and item.get("mood"))
        }
        library = self.config["library"].as_filename() if self.config["library"].get() else None
        changed = []
        for track in earmark.scan(wanting, library=library, whole=self.config["whole"].get(bool)):
            item = wanting[os.fspath(track["path"])]
            if track["status"] == "error":
                self._log.warning("{}: {}", track["path"], track["message"])
            updates: dict[str, object] = {}
            if (genres := track.get("genre_labels")) and (force or not item.genres) and genres != item.genres:
                updates |= {"genres": genres, "earmark_genre": "; ".join(genres)}
            moods = "; ".join(track.get("mood_labels") or [])
            if moods and (force or not item.get("mood")) and moods != item.get("mood"):
                updates |= {"mood": moods, "earmark_mood": moods}
            if updates:
                item.update(updates)
                changed.append(item)
        return changed
