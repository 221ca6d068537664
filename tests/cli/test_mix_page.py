"""The report on a mix, on a saved page and in the app, in headless Chromium."""

import json
import shutil
import signal

import numpy as np
import pytest
import test_app_server
from conftest import ffmpeg, tune, write_wav
from playwright.sync_api import expect
from test_app import MARKUP, running
from test_pages import section, visit  # noqa: F401

SECONDS = 80  # so that neither half plays to its end on a busy machine
DECKS = "decks => decks.map(({ volume, paused, currentTime }) => ({ volume, paused, currentTime }))"


@pytest.fixture(scope="module")
def mixes(tmp_path_factory):
    """A master with two different sides, and a demo of it that is 9 dB quieter and out of phase from 0:40."""
    folder = tmp_path_factory.mktemp("mixes")
    for name in ("dance", "piano"):
        write_wav(folder / f"{name}.wav", tune(name, 1, SECONDS, 44100), 44100)
    panned = "amerge,pan=stereo|c0=0.8*c0+0.3*c1|c1=0.8*c0+0.1*c1"
    ffmpeg("-i", "dance.wav", "-i", "piano.wav", "-filter_complex", panned, "master.flac", cwd=folder)
    spoilt = "volume=-9dB,aeval='val(0)|val(1)*if(gte(t,40),-1,1)':c=same"
    ffmpeg("-i", "master.flac", "-af", spoilt, "demo.wav", "-af", spoilt, "demo.aiff", cwd=folder)
    return folder


def wait_for_sound(page):
    for deck in page.locator(".mix-player audio").all():
        expect(deck).to_have_js_property("paused", False)
        deck.evaluate("audio => new Promise(done => audio.addEventListener('timeupdate', done))")
    return page.locator(".mix-player audio")


def check_report(page, report):
    """The page shows all that the command says, plays from a finding, and switches with no gap."""
    for title, findings in [("Faults", report["faults"]), ("Differences", report["findings"])]:
        shown = section(page, title).locator(".finding")
        expect(shown).to_have_count(len(findings))
        for row, finding in zip(shown.all(), findings, strict=True):
            for part in finding["advice"].split(": "):
                expect(row).to_contain_text(part, ignore_case=True)
    loudness = f"{report['mix']['loudness']:.1f}".replace("-", "\N{MINUS SIGN}")
    expect(page.locator(".tile.differs, .tile.fault").filter(has_text="LUFS")).to_contain_text(loudness)
    differences = section(page, "Balance").locator(".column b").all_inner_texts()
    expected = np.subtract(report["mix"]["balance"], [usual[1] for usual in report["reference"]["balance"]])
    assert [int(text.replace("\N{MINUS SIGN}", "-")) for text in differences] == pytest.approx(
        expected, abs=0.51
    )

    phase = next(f for f in report["faults"] + report["findings"] if f["measure"] == "phase")
    assert phase["start"] > 35
    page.get_by_role("button", name="Hear the phase").first.click()
    decks = wait_for_sound(page)
    mix, reference = decks.evaluate_all(DECKS)
    assert mix["currentTime"] >= phase["start"] and mix["volume"] == 1 and reference["volume"] < 1e-4

    section(page, "Loudness through the track").locator(".canvas").click(position={"x": 2, "y": 50})
    wait_for_sound(page)
    decks.evaluate_all(
        """decks => {
          window.gaps = [];
          for (const deck of decks) deck.onwaiting = deck.onemptied = (event) => gaps.push(event.type);
        }"""
    )
    page.keyboard.press("x")
    mix, reference = decks.evaluate_all(DECKS)
    louder = report["reference"]["loudness"][1] - report["mix"]["loudness"]
    assert louder > 8 and 20 * np.log10(reference["volume"]) == pytest.approx(-louder, abs=0.05)
    assert mix["volume"] < 1e-4 and not mix["paused"] and mix["currentTime"] < phase["start"]
    assert page.evaluate("() => gaps") == []
    test_app_server.until(lambda: np.ptp([d["currentTime"] for d in decks.evaluate_all(DECKS)]) < 0.02)
    page.get_by_role("button", name="Pause the mix").click()
    assert all(deck["paused"] for deck in decks.evaluate_all(DECKS))


@pytest.mark.slow
def test_a_saved_page_draws_the_report_and_switches_at_matched_loudness(earmark, visit, mixes):  # noqa: F811
    music = shutil.copytree(mixes, earmark.folder / "private/Music")
    master = (music / "master.flac").rename(music / f"{MARKUP}.flac")
    options = ["--like", master, "--format", "json", "--report", "page.html"]
    report = json.loads(earmark("explain", music / "demo.wav", *options).stdout)
    assert "private" not in (earmark.folder / "page.html").read_text()
    page = visit("page.html")
    expect(section(page, "Mix player")).to_contain_text(MARKUP)
    check_report(page, report)


@pytest.mark.slow
def test_the_app_checks_a_file_that_is_in_no_library_against_a_track_or_an_album(browser, earmark, mixes):
    (earmark.folder / "music/Record").mkdir(parents=True)
    for name in ("master.flac", "piano.wav"):
        shutil.copy(mixes / name, earmark.folder / "music/Record")
    options = ["--like", "music/Record/master.flac", "--format", "json"]
    report = json.loads(earmark("explain", mixes / "demo.aiff", *options).stdout)
    with running(browser, earmark, 2) as app:
        page = app.open("mix")
        chosen = {"name": f"{MARKUP}.aiff", "mimeType": "", "buffer": b"not music"}
        app.region("Mix").locator("input[type=file]").set_input_files(chosen)
        expect(page.locator(".failure p")).to_contain_text(f"{MARKUP}.aiff: ")
        app.button("Choose another mix").click()
        app.region("Mix").locator("input[type=file]").set_input_files(
            mixes / "demo.aiff"
        )  # no browser plays it
        expect(app.region("Faults")).to_contain_text("phase")
        page.get_by_label("Find the reference").fill("master")
        app.region("Reference").get_by_role("button", name="master").first.click()
        expect(app.region("Differences")).to_be_visible()
        check_report(page, report)
        app.check_looks()
        assert app.api("state")["tracks"] == 2

        app.open(f"track/{app.track('master')['id']}")
        app.button("Check the mix").click()
        app.button("Choose another reference").click()
        page.get_by_role("button", name="The rest of its album").click()
        expect(app.region("Mix player").locator("bdi")).to_have_text(["master", "piano"])


def test_an_upload_is_private_limited_and_gone_after_a_stop_or_a_kill(earmark, song):
    data = earmark.folder / "data"
    sound = (song / "a.flac").read_bytes()  # 20 seconds

    def copies():
        return list(data.rglob("mix.*"))

    def send(app, number, part):
        return app.request(
            f"api/uploads/{number}/bytes", "POST", part, {"Content-Type": "application/octet-stream"}
        )

    with test_app_server.running(earmark, "--no-open") as app:
        assert "limit of 1 GB" in app.post("uploads", status=413, name="a.wav", size=2 * 10**9)["error"]
        number = app.post("uploads", name="../../escaped.flac", size=len(sound))["upload"]
        assert send(app, number, sound[:1000]).status == 200
        app.post("mix", status=409, track={"upload": number})
        assert [send(app, number, part).status for part in (sound, sound[1000:])] == [413, 200]
        report = app.post("mix", track={"upload": number})
        assert len(app.request(report["sources"][0]).body) == 44 + 4 * 44100 * 20
        [copy] = copies()
        assert copy.read_bytes() == sound and copy.stat().st_mode & 0o077 == 0
        assert not list(earmark.folder.rglob("escaped*"))

        # A label is never taken for a path.
        app.post("mix", status=404, track={"upload": number}, like={"filter": {"genre": str(copy)}})
        with test_app_server.running(earmark, "--no-open"):
            assert copies() == [copy]
        for _ in range(5):
            app.post("uploads", name="a.wav", size=1)
        assert len(copies()) == 4
        app.post("mix", status=404, track={"upload": number})

    with test_app_server.running(earmark, "--no-open") as app:
        assert copies() == []
        app.post("uploads", name="a.wav", size=1)
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(timeout=30) == 0 and list(data.glob("earmark/mixes/*")) == []
