"""The three pages, in headless Chromium."""

import os
import shutil
import sqlite3
from urllib.parse import unquote_to_bytes

import numpy as np
import pytest
from conftest import ffmpeg, tune, write_number_model, write_wav
from playwright.sync_api import expect
from test_midi import melody, write_midi

MARKUP = "</script><img src=x onerror=alert(1)><!--"


@pytest.fixture
def visit(browser, earmark):
    """Opens a page, which must raise no error, ask for nothing but files, and fit a narrow window."""
    page = browser.new_page(offline=True, reduced_motion="reduce")
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url)
    )

    def visit(name):
        page.goto((earmark.folder / name).as_uri())
        return page

    yield visit
    assert not trouble and page.locator("img").count() == 0
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) }")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.close()


def section(page, title):
    return page.get_by_role("region", name=title, exact=True)


def playing(page):
    """The path of the file that plays."""
    audio = page.locator("audio").first  # a second is the reference of a mix
    for _ in range(300):
        if audio.evaluate("audio => audio.readyState > 2 && audio.currentTime > 0"):
            url = audio.get_attribute("src")
            folder, name = os.path.split(os.fsdecode(unquote_to_bytes(url.removeprefix("file://"))))
            return os.path.join(os.path.realpath(folder), name)
        page.wait_for_timeout(50)
    pytest.fail("nothing plays")


def picture(page):
    return page.locator("canvas").evaluate(
        """async canvas => {
          for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
          return canvas.toDataURL();
        }"""
    )


def click_a_point(page):
    """On the first pixel that is strongly painted."""
    picture(page)
    x, y = page.locator("canvas").evaluate(
        """canvas => {
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const pixel = data.findIndex((value, i) => i % 4 == 3 && value > 200) >> 2;
          return [pixel % canvas.width, Math.floor(pixel / canvas.width)];
        }"""
    )
    page.locator("canvas").click(position={"x": x, "y": y})


def test_the_library_page_plays_any_name_and_lists_what_is_wrong(earmark, visit):
    music = earmark.folder / "music #1"
    names = [MARKUP, "50% a?b#c", "a%20b", "back\\slash", "new\nline", "latin\udce9", "日本語 e\u0301"]
    paths = [
        write_wav(music / f"{name}.wav", tune(["piano", "dance", "fuzz"][i % 3], i))
        for i, name in enumerate(names)
    ]
    ffmpeg("-i", paths[1], "-metadata", f"artist={MARKUP}", "-metadata", "title=Café", music / "copy.flac")
    (music / "broken.mp3").write_text("not music" * 99)
    (music / "broken.mid").write_text("not music" * 99)
    write_wav(music / "quiet.wav", np.zeros(99999))
    gone = write_wav(music / "gone.wav", tune("piano", 99))
    earmark("scan", music, status=1)
    gone.unlink()
    earmark("report", "-o", "page.html")
    page = visit("page.html")

    expect(page.locator("header")).to_contain_text("Left out: 1 track")
    expect(section(page, "Unusable files").locator(".track")).to_contain_text(
        ["broken.mp3", "it is silent", "broken.mid"]
    )
    expect(section(page, "Duplicates").locator(".track")).to_have_count(2)
    expect(section(page, "Duplicates")).to_contain_text(MARKUP)
    played = set()
    for button in section(page, "Tracks").locator(".play").all():
        button.click()
        played.add(playing(page))
    assert played == {*map(str, paths), str(music / "copy.flac")}

    page.get_by_role("searchbox").fill("日本")
    expect(section(page, "Tracks").locator(".track")).to_have_count(1)
    page.get_by_role("searchbox").fill("CAFE")
    click_a_point(page)
    assert playing(page) == str(music / "copy.flac")


def test_the_library_page_counts_as_a_scan_does_and_finds_a_wrong_tag(earmark, visit, shared):
    scanned = earmark.scan(
        *[shared / f"data/gtzan/{g}/{g}.000{i}0.mp3" for g in ("metal", "hiphop") for i in range(10)]
    )
    metal = [path for path, track in scanned.items() if track["genre"]["labels"] == ["Metal"]]
    with sqlite3.connect(earmark.library) as library:
        for path, genre in zip(metal, ["Smooth Jazz", "Hard Rock", "Jazz/Metal", "Favourites"], strict=False):
            library.execute(
                "UPDATE tracks SET genre = ? WHERE path = ?", (genre, os.fsencode(os.path.realpath(path)))
            )
    earmark("report", "-o", "page.html")
    page = visit("page.html")

    expect(section(page, "Tags to check").locator(".facts")).to_contain_text(
        ["tagged Smooth Jazz, sounds like Hard Rock"]
    )
    expect(section(page, "Tags to check").locator(".track")).to_have_count(1)
    before = picture(page)
    section(page, "Genres").get_by_role("button", name="Metal").click()
    expect(section(page, "Map")).to_contain_text(f"{len(metal)} tracks · Metal")
    assert len(metal) >= 4 and picture(page) != before


@pytest.mark.slow
def test_a_large_library_makes_a_small_page_that_answers(earmark, visit, crates):
    earmark("scan", crates)
    random = np.random.default_rng(0)
    (earmark.folder / "many").mkdir()
    with sqlite3.connect(earmark.library) as library:
        stored = library.execute("SELECT data FROM analyses WHERE features = 'musicnn/1'")
        rows = [np.frombuffer(data, "f4") for (data,) in stored]
        for i in range(100, 20_070):
            path = earmark.folder / f"many/{i}.wav"
            path.symlink_to(crates / "piano/0.wav")
            values = rows[i % 30] + np.where(
                np.arange(len(rows[0])) < 624, random.normal(0, 0.2, len(rows[0])), 0
            )
            library.execute(
                "INSERT INTO tracks (recording, path, size, modified, changed, inode, device, midi, artist,"
                " title, album, genre) VALUES (?, ?, 1, 1, 1, 1, 1, 0, '', '', '', '')",
                (i, bytes(path)),
            )
            library.execute(
                "INSERT INTO analyses VALUES (?, 'musicnn/1', 0, '', 200, ?)",
                (i, values.astype("f4").tobytes()),
            )
    earmark("report", "-o", "page.html", "--jobs", 1)
    earmark("report", "-o", "again.html", "--jobs", 2)
    html = (earmark.folder / "page.html").read_bytes()
    assert len(html) < 100 * 20_000 and html == (earmark.folder / "again.html").read_bytes()

    page = visit("page.html")
    assert page.locator("*").count() < 1000
    section(page, "Tracks").get_by_role("button", name="Next").click()
    expect(section(page, "Tracks")).to_contain_text("9–16 of 20,000")
    before = picture(page)
    page.get_by_role("button", name="Zoom out").click()
    assert picture(page) != before
    click_a_point(page)
    assert playing(page).endswith(".wav")


def write_examples(earmark, crates, label_of):
    rows = [f'{path},"{label_of(path)}"' for path in sorted(crates.glob("*/*.wav"))]
    (earmark.folder / "labels.csv").write_text("\n".join(["path,label", *rows]))


def test_the_evaluation_page_shows_the_figures_and_plays_a_wrong_label(earmark, visit, crates):
    names = {"dance": MARKUP, "fuzz": "__proto__", "piano": "piano"}
    wrong = crates / "fuzz/4.wav"
    write_examples(earmark, crates, lambda path: "piano" if path == wrong else names[path.parent.name])
    result = earmark.evaluate("labels.csv", "--folds", 5, "--report", "page.html", "--export", "out")
    page = visit("page.html")

    expect(page.locator(".tile b").first).to_have_text(f"{result['accuracy']:.1%}")
    table, chart = (section(page, "Confusion").filter(has=page.locator(tag)) for tag in ("table", "svg"))
    rows = zip(result["labels"], result["confusion"], strict=True)
    expect(table.locator("td")).to_have_text([str(cell) for name, row in rows for cell in (name, *row)])
    expect(chart.locator("g text")).to_have_text([str(n) for row in result["confusion"] for n in row if n])
    expect(section(page, "Calibration").locator("circle")).to_have_count(len(result["calibration"]))
    page.get_by_role("button", name="piano taken for __proto__").click()
    section(page, "Confident mistakes").locator(".play").click()
    assert playing(page) == str(wrong)

    feature = section(page, "Telling features").locator("svg").get_by_role("button").nth(2)
    feature.press("Enter")
    spread = section(page, f"{feature.locator('text').text_content()}, by label")
    expect(spread.locator("[data-part]")).to_have_count(3)

    for source, button, name in [(table, "LaTeX", "confusion.tex"), (chart, "SVG", "confusion.svg")]:
        with page.expect_download() as saved:
            source.get_by_role("button", name=button).click()
        assert saved.value.suggested_filename == name
        assert saved.value.path().read_bytes() == (earmark.folder / "out" / name).read_bytes()

    page.locator("canvas").hover()
    before = picture(page)
    assert picture(page) == before
    page.mouse.down()
    page.locator("canvas").hover(position={"x": 20, "y": 20})
    page.mouse.up()
    assert picture(page) != before
    section(page, "The space in three dimensions").get_by_role("button", name="img").click()
    click_a_point(page)
    assert "/dance/" in playing(page)


def test_a_comparison_shows_each_recipe_with_its_selection(earmark, visit, crates):
    recipes = ("--features", "mfcc", "--learner", "bayes,centroid", "--select")
    results = earmark.evaluate(crates, *recipes, "--folds", 2, "--report", "page.html")
    page = visit("page.html")
    for result in results:
        page.get_by_role("button", name=result["name"]).click()
        expect(page.locator(".stack > h2")).to_have_text(result["recipe"])
        expect(page.get_by_role("region", name="The selection's path").locator("[data-part]")).to_have_count(
            sum(map(len, result["selections"]))
        )


def test_several_labels_a_track_need_no_confusion_matrix(earmark, visit, crates):
    write_examples(
        earmark, crates, lambda path: path.parent.name + ("" if path.parent.name == "piano" else "; loud")
    )
    earmark("evaluate", "labels.csv", "--folds", 2, "--report", "page.html")
    page = visit("page.html")
    expect(section(page, "Each label").locator("tr")).to_have_count(5)
    expect(section(page, "Confusion")).to_have_count(0)


def test_midi_has_no_buttons_to_play_and_a_paper_has_a_page(earmark, visit):
    for seed in range(8):
        write_midi(earmark.folder / f"pieces/{seed % 2}/{seed}.mid", melody("steps", seed))
    options = ["evaluate", "pieces", "--group", "none", "--report", "page.html"]
    earmark(*options)
    page = visit("page.html")
    expect(section(page, "Confident mistakes").locator(".track").first).to_contain_text(".mid")
    click_a_point(page)
    assert page.locator(".play, .player:visible").count() == 0

    earmark(*options, "--paper", "composer")
    expect(visit("page.html").get_by_role("region", name="Pairs of labels").locator("tr")).to_have_count(2)


def test_the_explanation_plays_from_a_click(earmark, visit, crates):
    earmark("train", crates, "-o", "crates.model")
    path = write_wav(
        earmark.folder / "<b>#1.wav", np.concatenate([tune("piano", 60, 12), tune("fuzz", 60, 12)])
    )
    with sqlite3.connect(earmark.library) as library:
        library.execute("UPDATE tracks SET genre = ?", (MARKUP,))
    earmark("explain", path.name, "--model", "crates.model", "--like", MARKUP, "--report", "page.html")
    page = visit("page.html")
    expect(page.locator("h1")).to_have_text(path.name)
    expect(section(page, f"Beside {MARKUP}").locator(".trait")).to_have_count(6)
    section(page, "Crates").get_by_title("0:18: fuzz").click()
    assert playing(page) == str(path)
    assert page.locator("audio").first.evaluate("audio => audio.currentTime") > 17


def test_a_page_replaces_only_a_page_of_earmark(earmark, crates):
    assert "run earmark scan" in earmark("report", "-o", "page.html", status=2).stderr
    earmark("scan", crates / "piano/0.wav")
    (earmark.folder / "mine.html").write_text("<!doctype html>\n<p>Mine")
    for command in [
        ("report", "-o"),
        ("explain", crates / "piano/0.wav", "--report"),
        ("evaluate", crates, "--report"),
    ]:
        earmark(*command, "page.html")
        assert "left alone" in earmark(*command, "mine.html", status=2).stderr
    assert (earmark.folder / "mine.html").read_text() == "<!doctype html>\n<p>Mine"


def test_an_edited_page_or_table_is_kept(earmark, crates):
    command = ("evaluate", crates, "--features", "mfcc", "--report", "page.html", "--answers", "answers.csv")
    earmark(*command)
    assert "kept" not in earmark(*command).stderr
    edits = {}
    for name in ("page.html", "answers.csv"):
        edits[name] = (earmark.folder / name).read_text().replace("piano", "organ")
        (earmark.folder / name).write_text(edits[name])
    assert earmark(*command).stderr.count("is kept as") == 2
    assert {name: (earmark.folder / f"{name}.1").read_text() for name in edits} == edits


@pytest.mark.slow
@pytest.mark.parametrize("place", ["annika/private/Music", "annika/private", "annika", "elsewhere"])
def test_a_page_names_no_folder_above_the_music_and_plays(earmark, visit, crates, place):
    music = earmark.folder / "annika/private/Music"
    for style in ("dance", "piano"):
        shutil.copytree(crates / style, music / style)
    (music / "empty").mkdir()
    (music / "piano/broken.wav").write_text("not music" * 99)
    write_wav(music / "piano/quiet.wav", np.zeros(99999))
    (earmark.folder / "elsewhere").mkdir()
    earmark("evaluate", music, "--folds", 2, "--report", f"{place}/evaluation.html", status=1)
    earmark("report", "-o", f"{place}/library.html")
    earmark("explain", music / "dance/0.wav", "--report", f"{place}/track.html")

    texts = [page.read_text() for page in (earmark.folder / place).glob("*.html")]
    texts.append(earmark("report", "-o", "-").stdout)
    assert len(texts) == 4
    for text in texts:
        assert not [name for name in ("annika", "private", earmark.folder.name) if name in text]

    page = visit(f"{place}/library.html")
    section(page, "Tracks").locator(".play").first.click()
    assert playing(page) == str(music / "dance/0.wav")
    page = visit(f"{place}/track.html")
    page.locator(".course button").first.click()
    assert playing(page) == str(music / "dance/0.wav")
    page = visit(f"{place}/evaluation.html")
    expect(section(page, "Notes")).to_contain_text("piano/broken.wav: ")
    click_a_point(page)
    assert playing(page).startswith(str(music))


def test_music_in_several_places_hides_the_home_and_a_printed_page_asks_the_way(earmark, visit, crates):
    earmark.env["HOME"] = str(earmark.folder / "home/annika")
    places = ["drives/usb/Songs/c.wav", "home/annika/a.wav", "home/annika/private/Music/b.wav"]
    for i, place in enumerate(places):
        write_wav(earmark.folder / place, tune("piano", i))
    earmark("scan", *places)
    earmark("report", "-o", "page.html")
    (earmark.folder / "printed.html").write_text(earmark("report", "-o", "-").stdout)
    for name in ("page.html", "printed.html"):
        text = (earmark.folder / name).read_text()
        assert not [word for word in ("annika", "private", "usb") if word in text]

    page = visit("page.html")
    expect(section(page, "Tracks").locator("bdi.faint")).to_have_text(
        ["Songs/c.wav", "~/a.wav", "Music/b.wav"]
    )
    for button, place in zip(section(page, "Tracks").locator(".play").all(), places, strict=True):
        button.click()
        assert playing(page) == str(earmark.folder / place)

    page = visit("printed.html")
    section(page, "Tracks").locator(".play").first.click()
    page.get_by_label("Music folder").fill(str(earmark.folder / "drives/usb/Songs"))
    page.keyboard.press("Enter")
    assert playing(page) == str(earmark.folder / places[0])


@pytest.mark.slow
def test_a_track_of_a_cue_sheet_plays_from_its_start_to_its_end(earmark, visit, crates):
    sheet = 'FILE "Album.wav" WAVE\n'
    for number, title in enumerate(["First", "Second", "Third"]):
        sheet += f'TRACK 0{number + 1} AUDIO\nTITLE "{title}"\nINDEX 01 00:{7 * number:02}:00\n'
    album = np.concatenate([tune(style, 1) for style in ("dance", "piano", "fuzz")])
    write_wav(earmark.folder / "music/Album.wav", album)
    (earmark.folder / "music/Album.cue").write_text(sheet)
    earmark("scan", "music")
    earmark("report", "-o", "library.html")
    earmark("explain", "music/Album.wav#2", "--report", "track.html")

    def check(page, button):
        button.click()
        assert playing(page) == str(earmark.folder / "music/Album.wav")
        expect(page.locator(".player .name, .mix-player bdi")).to_have_text("Second")
        audio = page.locator("audio")
        start, end = audio.evaluate(
            """audio => new Promise(done => {
              const start = audio.currentTime;
              audio.onpause = () => done([start, audio.played.end(audio.played.length - 1)]);
              audio.currentTime = 13.7;
            })"""
        )
        assert 7 <= start < 14 and 13.9 < end < 20

    page = visit("library.html")
    expect(section(page, "Tracks").locator(".name")).to_contain_text(["First", "Second", "Third"])
    check(page, section(page, "Tracks").get_by_label("Play Second"))
    page = visit("track.html")
    expect(page.locator("h1")).to_have_text("Second")
    check(page, page.locator(".course button").first)

    rows = [f"{path},{path.parent.name}" for path in crates.glob("*/*.wav")]
    rows += ["music/Album.wav#2,fuzz", "/gone/annika/unlabelled.wav,", "/gone/annika/missing.wav,fuzz"]
    (earmark.folder / "labels.csv").write_text("\n".join(["path,label", *rows]))
    earmark("evaluate", "labels.csv", "--folds", 2, "--group", "none", "--report", "figures.html", status=1)
    assert "annika" not in (earmark.folder / "figures.html").read_text()
    page = visit("figures.html")
    check(page, section(page, "Confident mistakes").get_by_label("Play Second"))


def test_a_number_is_shown_on_the_pages(earmark, visit, crates):
    model = ["--model", write_number_model(earmark.folder / "level.model", 0)]
    [track] = earmark.lines("scan", crates / "piano/0.wav", *model)
    earmark("report", "-o", "library.html", *model)
    expect(section(visit("library.html"), "Tracks")).to_contain_text(f"level {track['level']['value']:.1f}")
    earmark("explain", crates / "piano/0.wav", "--report", "track.html", *model)
    expect(visit("track.html").locator(".tile", has_text="level")).to_contain_text(
        f"{track['level']['value']:g}"
    )
