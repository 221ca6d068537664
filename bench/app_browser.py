"""How soon the app's pages answer in Chromium, with the libraries of app.py."""

import shutil
import statistics
import time
from contextlib import closing

from app import SIZE, Server, prepare
from harness import heading, main, row
from playwright.sync_api import CDPSession, Page, expect, sync_playwright

FIRST_COVERS = """async () => {
  while (!document.querySelector(".album")) await new Promise(requestAnimationFrame);
}"""
# Each of these runs in the page, and gives milliseconds.
SEARCH = """async (words) => {
  const box = document.querySelector("input[type=search]");
  const summary = () => document.querySelector(".summary").textContent;
  const before = summary();
  const start = performance.now();
  box.value = words;
  box.dispatchEvent(new Event("input"));
  while (summary() === before) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""
SOUND = """(place) => new Promise((done) => {
  const start = performance.now();
  document.addEventListener("playing", () => done(performance.now() - start), { capture: true, once: true });
  document.querySelectorAll(".thumbnail")[place].click();
})"""
FRAME = """async () => {
  const start = performance.now();
  document.querySelector(".grid").scrollTop += 50;
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def report(name: str, page: Page, tools: CDPSession, script: str, arguments: list[object]) -> None:
    def busy() -> float:
        """The CPU time of the page's main thread, in seconds."""
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(float(metric["value"]) for metric in metrics if metric["name"] == "ThreadTime")

    before = busy()
    each = f"async (all) => {{ const t = []; for (const x of all) t.push(await ({script})(x)); return t; }}"
    times = page.evaluate(each, arguments)
    row(name, statistics.median(times), max(times), 1000 * (busy() - before) / len(times))


def use(page: Page, server: Server) -> None:
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")
    heading(f"Milliseconds, with {server.size:,} tracks", "Median", "Worst", "The page's mean CPU")
    page.goto(server.address.geturl())
    page.evaluate(FIRST_COVERS)
    row(
        "from the start of the command to the first covers",
        1000 * (time.perf_counter() - server.began),
        "",
        "",
    )
    expect(page.locator(".status b")).to_contain_text(f"{server.size:,} track", timeout=300_000)
    report("a frame while albums scroll", page, tools, FRAME, [None] * 100)
    page.get_by_role("button", name="Tracks").click()
    page.locator(".thumbnail").first.wait_for()
    report("a frame while tracks scroll", page, tools, FRAME, [None] * 100)
    report("from a key to the results", page, tools, SEARCH, ["zzz", "a", "qqq", "music long"])
    report("from a click to sound", page, tools, SOUND, [*reversed(range(min(server.size, 5)))])


def speed() -> None:
    prepare()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in (1, 1000, SIZE):
            page = browser.new_page()
            server = Server(size)
            with server.process, closing(page):
                try:
                    use(page, server)
                finally:
                    server.process.terminate()


if __name__ == "__main__":
    main(speed)
