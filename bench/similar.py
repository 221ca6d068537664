"""How often neighbours share a genre on GTZAN, and what the verbs that read a library cost as it grows."""

import csv
import json
import statistics
import subprocess

import bliss_audio
from harness import EARMARK, cpu_seconds, heading, main, row, run
from inputs import tracks
from libraries import FOLDER, GTZAN, LIBRARY, grown, scan_gtzan


def agreement() -> None:
    scan_gtzan()
    with (GTZAN / "labels.csv").open() as file:
        clips = {str((GTZAN / clip["path"]).resolve()): clip for clip in csv.DictReader(file)}
    shares = []
    for path, clip in clips.items():
        command = [str(EARMARK), "similar", path, "--count=110", "--format=jsonl", f"--library={LIBRARY}"]
        found = [clips[json.loads(line)["path"]] for line in subprocess.check_output(command).splitlines()]
        others = [other for other in found if not clip["artist"] or other["artist"] != clip["artist"]][:10]
        shares.append(sum(other["genre"] == clip["genre"] for other in others) / 10)
    print(f"Of the ten nearest by other artists, {statistics.mean(shares):.1%} share the genre.")


def speed() -> None:
    scan_gtzan()
    songs = tracks("MP3 192k", copies=1)[:3]
    peer = cpu_seconds(lambda: [bliss_audio.Song(str(song)) for song in songs]) / len(songs)
    print(f"bliss-audio analyses an MP3 of 3 to 4 minutes in {peer:.2f} s of CPU time.")

    clip = GTZAN / "jazz/jazz.00010.mp3"
    jobs: dict[str, list[object]] = {
        "similar": ["similar", clip],
        "playlist --like": ["playlist", "--like", clip, "-o", FOLDER / "list.m3u8"],
        "playlist --auto": ["playlist", "--auto", FOLDER / "lists"],
        "explain --like": ["explain", clip, "--like", "Rock"],
        "report": ["report", "-o", FOLDER / "page.html"],
    }
    heading("Command", "Tracks", "Wall s", "CPU s", "MB")
    for size in (10_000, 100_000):
        library = grown(size)
        for name, args in jobs.items():
            cost = run([EARMARK, *args, "--library", library])
            row(f"`{name}`", f"{size:,}", cost.wall, cost.cpu, cost.megabytes)
    print(f"\nThe last page has {(FOLDER / 'page.html').stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main(agreement, speed)
