"""How soon the app's pages answer in Chromium, with the 100,000 tracks of app.py."""

import shutil
import statistics

from app import SIZE, Server, prepare
from harness import heading, main, row
from playwright.sync_api import CDPSession, Page, expect, sync_playwright

# Each of these runs in the page, and gives milliseconds.
FIRST_COVERS = """async () => {
  while (!document.querySelector(".album")) await new Promise(requestAnimationFrame);
  return performance.now();
}"""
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


def use(page: Page, address: str) -> None:
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")
    heading("Milliseconds", "Median", "Worst", "The page's mean CPU")
    page.goto(address)
    report("from the address to the first covers", page, tools, FIRST_COVERS, [None])
    expect(page.locator(".status b")).to_have_text(f"{SIZE:,} tracks", timeout=300_000)
    report("a frame while albums scroll", page, tools, FRAME, [None] * 200)
    page.get_by_role("button", name="Tracks").click()
    page.locator(".thumbnail").first.wait_for()
    report("a frame while tracks scroll", page, tools, FRAME, [None] * 200)
    report("from a key to the results", page, tools, SEARCH, ["love", "cafe rain", "band 2001", "music long"])
    report("from a click to sound", page, tools, SOUND, [4, 3, 2, 1, 0])


def speed() -> None:
    prepare()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        server = Server()
        with server.process:
            try:
                use(page, server.address.geturl())
            finally:
                server.process.terminate()


if __name__ == "__main__":
    main(speed)
