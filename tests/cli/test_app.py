"""Each flow of the app, in headless Chromium, against the real server."""

import json
import re
import shutil
import xml.etree.ElementTree as xml
from contextlib import contextmanager
from urllib.request import urlopen

import mutagen
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import Earmark, ffmpeg, tune, write_wav
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"width": 360, "height": 700}
ALBUMS = {  # title: style, artist, genre tag
    "Floor": ("dance", "Béat", "Alt. Dance"),
    "Lights": ("dance", MARKUP, "alternative dance"),
    "Noise": ("fuzz", "Amp", "Metal"),
    "Louder": ("fuzz", "Stack", ""),
    "Keys": ("piano", "Ivory", ""),
    "Rooms": ("piano", "Felt", ""),
}
TRACKS = 3 * len(ALBUMS) + 3  # with a copy in ALAC, and the two tracks of a cue sheet


@pytest.fixture(scope="module")
def music(tmp_path_factory, crates):
    """Tests must not change it."""
    folder = tmp_path_factory.mktemp("music")
    inputs = []
    outputs = []
    for place, (album, (style, artist, genre)) in enumerate(ALBUMS.items()):
        (folder / album).mkdir()
        for number in (1, 2, 3):
            tags = {"album": album, "artist": artist, "title": f"{album} {number}", "genre": genre}
            outputs += ["-map", len(inputs) // 2]
            outputs += [word for name, value in tags.items() for word in ("-metadata", f"{name}={value}")]
            outputs.append(folder / album / f"{number}.flac")
            inputs += ["-i", crates / style / f"{3 * (place % 2) + number}.wav"]
    (folder / "Odd").mkdir()
    copy = ["-map", 0, "-c:a", "alac", "-metadata", "title=Lossless", folder / "Odd/copy.m4a"]
    ffmpeg(*inputs, *outputs, *copy)
    ffmpeg("-f", "lavfi", "-i", "color=red:8x8", "-frames:v", 1, folder / "Floor/cover.png")
    (folder / "Odd/broken.mp3").write_text("not music" * 99)
    write_wav(folder / "Live/Live.wav", np.concatenate([tune("piano", 50), tune("fuzz", 50)]))
    entries = 'TRACK 01 AUDIO\nTITLE "Opener"\nINDEX 01 00:00:00\n'
    entries += 'TRACK 02 AUDIO\nTITLE "Encore"\nINDEX 01 00:07:00\n'
    (folder / "Live/Live.cue").write_text('TITLE "Live"\nFILE "Live.wav" WAVE\n' + entries)
    return folder


class App:
    """A running `earmark app`, and a page that shows it."""

    def __init__(self, earmark, process, page):
        self.earmark = earmark
        self.process = process
        self.page = page
        self.music = earmark.folder / "music"
        self.url = process.stdout.readline().strip()

    def api(self, route):
        with urlopen(f"{self.url}api/{route}") as response:
            return json.load(response)

    def track(self, title):
        return next(track for track in self.api("tracks")["tracks"] if track["title"] == title)

    def open(self, screen):
        self.page.goto(f"{self.url}#/{screen}")
        self.page.reload()
        return self.page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def hears(self, title):
        """Waits until that track plays, and gives its audio element."""
        source = f"api/tracks/{self.track(title)['id']}/audio"
        audio = self.page.locator(f"audio[src^='{source}#']")
        expect(audio).to_have_js_property("paused", False)
        audio.evaluate("audio => new Promise(done => audio.addEventListener('timeupdate', done))")
        expect(audio).to_have_js_property("error", None)
        expect(self.region("Player").get_by_role("link")).to_have_text(title)
        return audio

    def check_looks(self):
        """axe finds nothing serious on a light desktop or a dark phone, and the screen fits the phone."""
        page = self.page
        desktop = page.viewport_size
        expect(page.locator(".waiting")).to_have_count(0)
        if not page.evaluate("() => 'axe' in window"):
            page.evaluate(Axe().axe_script)
        only_contrast = {"runOnly": ["color-contrast", "button-name", "scrollable-region-focusable"]}
        for scheme, size, options in [("light", desktop, {}), ("dark", PHONE, only_contrast)]:
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(size)
            found = page.evaluate("options => axe.run(options)", {**options, "resultTypes": ["violations"]})
            serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
            assert not [(v["id"], node["html"]) for v in serious for node in v["nodes"]]
        assert page.locator("main").evaluate("main => main.scrollWidth") <= PHONE["width"]
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(desktop)


@contextmanager
def running(browser, earmark, tracks):
    """The page must raise no error, break no rule of its policy, and ask nothing of any other server."""
    earmark.env["XDG_DATA_HOME"] = str(earmark.folder / "data")  # where uploads go
    page = browser.new_page(reduced_motion="reduce")
    trouble = []
    with earmark.start("app", "music", "--port", 0, "--no-open", stderr=None) as process:
        try:
            app = App(earmark, process, page)
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("console", lambda m: "Failed to load resource" in m.text or trouble.append(m.text))
            page.on("request", lambda r: r.url.startswith((app.url, "blob:")) or trouble.append(r.url))
            expect(app.open("library").locator(".status b")).to_have_text(f"{tracks} tracks")
            yield app
        finally:
            page.close()
            process.terminate()
    assert not trouble


@pytest.fixture(scope="module")
def untouched(browser, music, tmp_path_factory):
    """For tests that leave everything as they found it."""
    earmark = Earmark(tmp_path_factory.mktemp("untouched"))
    shutil.copytree(music, earmark.folder / "music")
    with running(browser, earmark, TRACKS) as app:
        yield app


@pytest.fixture
def fresh(browser, music, earmark):
    shutil.copytree(music, earmark.folder / "music")
    with running(browser, earmark, TRACKS) as app:
        yield app


def titles(place):
    return place.locator(".line .lines > a")


def test_albums_are_found_by_one_search_and_open(untouched):
    app = untouched
    page = app.open("library")
    expect(page.locator(".album")).to_have_count(len(ALBUMS) + 2)
    expect(page.locator(".album", has_text="Lights")).to_contain_text(MARKUP)
    expect(page.get_by_role("link", name="Open Floor").locator("img")).to_have_js_property("naturalWidth", 8)
    app.check_looks()

    page.keyboard.press("/")
    page.keyboard.type("no such thing")
    app.button("Show everything").click()
    page.get_by_role("searchbox").fill("BEAT")
    expect(page.locator(".album .lines > a")).to_have_text(["Floor"])
    page.get_by_role("link", name="Open Floor").click()
    expect(titles(page)).to_have_text(["Floor 1", "Floor 2", "Floor 3"])
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("BEAT")


def test_the_table_sorts_filters_and_plays_by_keyboard(untouched):
    app = untouched
    page = app.open("library?view=tracks")
    app.button("Title").click()
    app.button("Title").click()
    expect(titles(page).first).to_have_text("Rooms 3")
    page.get_by_role("grid").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    app.hears("Rooms 2")
    expect(app.button("Next track")).to_be_enabled()
    page.keyboard.press("]")
    audio = app.hears("Rooms 1")
    page.keyboard.press("Space")
    expect(audio).to_have_js_property("paused", True)
    app.check_looks()

    tracks = app.api("tracks")["tracks"]
    page.get_by_label("Least BPM").fill("110")
    page.get_by_label("Most BPM").fill("140")
    wanted = sorted((t["title"] for t in tracks if 110 <= (t["bpm"] or 0) <= 140), reverse=True)
    assert 0 < len(wanted) < TRACKS
    expect(titles(page)).to_have_text(wanted)
    app.button("Clear").click()
    page.get_by_label("Genre").select_option("\n")
    expect(page.locator(".summary")).to_contain_text(f"{app.api('facets')['unsure']} track")


@pytest.mark.parametrize("title", ["Lossless", "Encore"])
def test_the_player_seeks_in_what_a_browser_cannot_decode_and_in_a_cue_track(untouched, title):
    app = untouched
    page = app.open(f"library?view=tracks&q={title}")
    app.button(f"Play {title}").click()
    audio = app.hears(title)
    app.button("Pause").click()
    page.get_by_label("Position").fill("5")
    expect(audio).to_have_js_property("seeking", False)
    assert audio.evaluate("audio => [audio.currentTime, audio.duration]") == pytest.approx([5, 7], abs=0.2)


def test_a_lasso_selects_the_tracks_inside_it(untouched):
    app = untouched
    page = app.open("library?view=map")
    expect(page.locator(".summary")).to_have_text(f"{TRACKS} tracks")
    app.button("Lasso").click()
    app.check_looks()
    box = page.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + 8)
    page.mouse.down()
    for x, y in [(0.5, 0.01), (0.5, 0.995), (0.005, 0.995)]:
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
    page.mouse.up()
    app.button("Make a playlist").click()

    points = app.api("map")
    left = {id for id, x in zip(points["ids"], points["x"], strict=True) if x < 5000}
    assert 0 < len(left) < TRACKS
    expect(titles(page)).to_have_count(len(left))
    assert {int(row.get_attribute("data-track")) for row in page.locator("li.line").all()} == left


def test_a_lasso_encloses_what_a_triangle_holds(untouched):
    """Against barycentric coordinates."""
    random = np.random.default_rng(0)
    corners = random.uniform(0, 100, (300, 3, 2))
    weights = random.normal(1, 1, (300, 3))
    weights /= weights.sum(axis=1, keepdims=True)
    points = np.einsum("nc,ncd->nd", weights, corners)
    found = untouched.page.evaluate(
        """async ([corners, points]) => {
          const { encloses } = await import(new URL("shared/scatter.js", location.href));
          return points.map(([x, y], i) => encloses(corners[i], x, y));
        }""",
        [corners.tolist(), points.tolist()],
    )
    assert found == (weights > 0).all(axis=1).tolist()


def test_a_track_shows_its_course_and_its_neighbours(untouched):
    app = untouched
    page = app.open(f"track/{app.track('Floor 1')['id']}")
    expect(app.region("Sounds like").locator(".track").first).to_contain_text("Lossless")
    expect(app.region("Measures").locator(".row > bdi")).to_contain_text(["Tempo", "Key"])
    for name in ("tempo", "energy"):
        expect(app.region("Measures").get_by_title(re.compile(rf"0:00: {name} [\d.]+$"))).to_be_visible()
    app.region("Measures").locator(".course button").first.click()
    app.hears("Floor 1")
    app.check_looks()
    app.open("track/999999")
    expect(page.locator(".failure")).to_be_visible()


def test_a_playlist_is_made_dragged_heard_and_saved(untouched):
    app = untouched
    page = app.open("playlist")
    page.get_by_label("Find a track to start from").fill("Lights 2")
    page.locator(".found").get_by_role("button", name="Lights 2").click()
    page.get_by_label("Tracks", exact=True).fill("5")
    page.get_by_role("checkbox", name="Mix").check()
    app.button("Make it").click()
    expect(titles(page)).to_have_count(5)
    expect(page.locator(".set-chart .keys span")).to_have_count(5)
    app.check_looks()

    a, b, c, d, e = titles(page).all_inner_texts()
    page.locator(".handle").first.drag_to(page.locator("li.line").nth(2))
    expect(titles(page)).to_have_text([b, c, a, d, e])
    page.keyboard.press("ArrowDown")
    app.button(f"Remove {c}").click()
    order = [b, d, a, e]
    expect(titles(page)).to_have_text(order)
    app.region("Playlist").get_by_role("button", name="Play", exact=True).click()
    app.hears(b)

    saved = {}
    for extension in ("m3u8", "m3u", "xspf", "xml"):
        page.get_by_label("Format").select_option(extension)
        with page.expect_download() as download:
            app.button("Save").click()
        assert download.value.suggested_filename == f"My playlist.{extension}"
        saved[extension] = download.value.path().read_text()
    paths = [app.track(title)["path"] for title in order]
    for extension in ("m3u8", "m3u"):
        assert [line for line in saved[extension].splitlines() if line.startswith("/")] == paths
    assert [title.text for title in xml.fromstring(saved["xspf"]).findall(".//{*}track/{*}title")] == order
    assert {track.get("Name") for track in xml.fromstring(saved["xml"]).find("COLLECTION")} == set(order)


def test_duplicates_and_unreadable_files_are_listed(untouched):
    app = untouched
    app.open("problems")
    copies = app.region("Duplicates").locator(".set", has_text="Odd/copy.m4a")
    expect(copies).to_contain_text("Floor/1.flac")
    [broken] = app.api("unreadable")["tracks"]
    for words in ("Odd/broken.mp3", broken["message"], broken["advice"]):
        expect(app.region("Files that could not be read")).to_contain_text(words, ignore_case=True)
    app.check_looks()


def said(app):
    return {t["title"]: t["genre"]["label"] for t in app.api("tracks")["tracks"] if t["genre"]["said"]}


def test_a_review_needs_no_mouse_and_a_kill_loses_no_answer(fresh):
    app = fresh
    page = app.open("review")
    app.button("Start from nothing").press("Enter")
    question = app.region("Question")

    def asked():
        expect(page.locator(".desk")).to_have_attribute("aria-busy", "false")
        return question.get_by_role("heading", level=2).inner_text()

    first = asked()
    app.hears(first)
    expect(page.locator("audio[src]")).to_have_count(2)
    loaded = {audio.get_attribute("src") for audio in page.locator("audio").all()}
    app.check_looks()
    guess = question.locator(".guess bdi").nth(1).inner_text()
    page.keyboard.press("2")
    second = asked()
    assert app.hears(second).get_attribute("src") in loaded
    assert said(app) == {first: guess}

    page.keyboard.type("Doom 2")
    page.keyboard.press("Enter")
    third = asked()
    assert said(app) == {first: guess, second: "Doom 2"}
    page.keyboard.press("ArrowRight")
    assert asked() != third
    page.keyboard.press("ArrowLeft")
    assert asked() == third
    page.keyboard.press("ArrowLeft")
    assert asked() == second and said(app) == {first: guess}

    while not question.get_by_role("button", name="Whole album, 3 tracks").is_visible():
        page.keyboard.press("ArrowRight")
        asked()
    album = asked().split()[0]
    page.keyboard.press("+")
    page.keyboard.type(guess[:3].lower())
    page.keyboard.press("Enter")
    asked()
    answers = {first: guess, **{f"{album} {number}": guess for number in (1, 2, 3)}}
    assert said(app) == answers
    expect(app.region("Progress")).to_contain_text("4 answers")

    app.process.kill()
    expect(page.locator(".banner")).to_contain_text("Earmark has stopped")
    page.keyboard.press("1")
    expect(page.locator(".toast")).to_contain_text("does not answer")
    lines = app.earmark.lines("scan", "music", status=1)
    assert [line["yours"]["labels"] for line in lines if line.get("yours", {}).get("said")] == [[guess]] * 4


def genre_tags(app):
    files = sorted(app.music.glob("*/*.flac"))
    return {mutagen.File(path)["title"][0]: mutagen.File(path).get("genre", []) for path in files}


def test_from_the_tags_through_corrections_to_a_write_and_its_undo(fresh):
    app = fresh
    before = genre_tags(app)
    page = app.open("review")
    page.get_by_role("link", name="Start from my tags").click()
    page.get_by_label("Genre for Metal", exact=True).fill("Heavy")
    page.keyboard.press("Enter")
    expect(page.locator(".cloud .faint")).to_have_text(["6", "3"])  # the two spellings are merged
    app.check_looks()
    app.button("Use this list").click()
    expect(app.region("Question")).to_contain_text("Heavy")
    app.open(f"track/{app.track('Louder 1')['id']}")
    expect(app.region("Why this genre").locator(".track", has_text="Noise").first).to_contain_text("Heavy")

    def correct(album, genre):
        app.open(f"library?q={album}")
        expect(page.locator(".album")).to_have_count(1)
        page.get_by_role("grid").press("x")
        page.keyboard.press("c")
        page.keyboard.type(genre)
        page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        expect(page.locator(".toast")).to_contain_text("Corrected 3 tracks")

    correct("Keys", "Mistake")
    page.keyboard.press("Control+z")
    expect(page.locator(".toast")).to_have_text("Took back the correction of 3 tracks.")
    assert said(app) == {}
    for album, genre in [("Keys", "Quiet"), ("Rooms", "Quiet"), ("Louder", "Sludge")]:
        correct(album, genre)
    app.button("Correct").click()
    page.get_by_role("dialog").get_by_label("Key").fill("H flat")
    app.button("Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("H flat")
    app.check_looks()

    app.open("tags")
    app.button("Preview").click()
    app.region("By label").get_by_role("checkbox", name="Sludge").uncheck()
    app.region("By album").get_by_role("checkbox", name="Rooms").uncheck()
    page.locator(".planned", has_text="Keys").get_by_role("button", name="3 files").click()
    page.get_by_role("checkbox", name="2.flac").uncheck()
    app.check_looks()
    assert genre_tags(app) == before
    write = page.get_by_role("button", name=re.compile(r"Write \d+ files"))
    promised = write.inner_text().removeprefix("Write ")
    write.click()
    expect(page.get_by_role("heading", name=f"Wrote {promised}")).to_be_visible()
    assert genre_tags(app) == {**before, "Keys 1": ["Quiet"], "Keys 3": ["Quiet"]}
    app.button("Undo run 1").click()
    expect(app.region("Runs")).to_contain_text("Undone")
    assert genre_tags(app) == before


def test_new_music_appears_and_a_long_list_draws_only_what_is_in_sight(browser, earmark, crates):
    (earmark.folder / "music").mkdir()
    with running(browser, earmark, 0) as app:
        page = app.open("library?view=tracks")
        expect(page.get_by_role("heading", name="No music yet")).to_be_visible()
        app.check_looks()
        for number in range(120):
            shutil.copy2(crates / "piano/0.wav", app.music / f"{number:03}.wav")
        app.button("Look again").click()
        expect(page.locator(".summary")).to_have_text("120 tracks")
        page.get_by_role("grid").press("End")
        expect(titles(page).last).to_contain_text("119")
        assert titles(page).count() < 30
        page.keyboard.press("Shift+Home")
        expect(page.locator(".summary")).to_contain_text("120 tracks selected")

        page.keyboard.press("Escape")
        page.get_by_role("searchbox").fill("007.wav")
        expect(titles(page)).to_have_count(1)
        (app.music / "007.wav").unlink()
        page.locator(".thumbnail").click()
        cause = re.compile(r"007\.wav: No such file|not in the library")  # if the app has looked meanwhile
        expect(app.region("Player").get_by_role("status")).to_contain_text(cause)


def test_a_tag_that_looks_wrong_is_heard_put_right_or_kept(browser, earmark, crates):
    genres = {"dance": "Club", "fuzz": "Garage", "piano": "Parlour"}
    wrong = {"piano/9": "Club", "dance/9": "Parlour"}
    inputs, outputs = [], []
    for place, path in enumerate(sorted(crates.glob("*/*.wav"))):
        name = f"{path.parent.name}/{path.stem}"
        tags = {
            "artist": name,
            "album": name,
            "title": name,
            "genre": wrong.get(name, genres[path.parent.name]),
        }
        inputs += ["-i", path]
        outputs += ["-map", place, *(word for tag in tags.items() for word in ("-metadata", "=".join(tag)))]
        outputs.append(earmark.folder / f"music/{place}.flac")
    (earmark.folder / "music").mkdir()
    ffmpeg(*inputs, *outputs)
    with running(browser, earmark, 30) as app:
        app.open("problems")
        doubts = app.region("Tags that look wrong").locator(".doubt")
        expect(doubts).to_have_count(2)
        expect(doubts.filter(has_text="piano/9")).to_contain_text("Tagged Club, sounds like Parlour")
        app.button("Play piano/9").first.click()
        app.hears("piano/9")
        app.check_looks()
        app.button("It is Parlour").click()
        expect(doubts.filter(has_text="piano/9")).to_have_count(0)
        assert said(app) == {"piano/9": "Parlour"}
        app.button("Undo").click()
        app.button("Keep Club").click()
        expect(doubts.filter(has_text="piano/9")).to_have_count(0)
        assert said(app) == {"piano/9": "Club"}
