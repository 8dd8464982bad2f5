#!/usr/bin/env python3
"""Plays web exports of the samples in headless Chromium, on WebGL2 and on WebGPU, by replay, by keys and by touch.
The village is also taken through its menus. A small game of its own then saves with a full storage and from a second tab, and takes typed text.

    scripts/browser-test.py BACKLOT SCREENSHOTS SAMPLE...

It needs Debian's chromium, chromium-driver and python3-selenium, and the web player from `scripts/build --web`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

PROJECTS = Path(__file__).resolve().parent.parent / "projects"
QUIET = "headless no-first-run disable-quic disable-background-networking disable-component-update disable-sync"
GRAPHICS = {
    "OpenGL": "use-angle=swiftshader enable-unsafe-swiftshader disable-features=WebGPUService",
    "WebGPU": "enable-unsafe-webgpu enable-features=Vulkan use-vulkan=swiftshader use-angle=vulkan use-webgpu-adapter=swiftshader",
}
# These begin with a button in the middle of a title screen.
TITLED = {"platformer", "village", "flytrap", "duel"}
FLY_PATH = (78, 44)
FILL_STORAGE = """
for (let size = 1 << 22, count = 0; size >= 1; ) {
  try { localStorage.setItem(count++, "x".repeat(size)); } catch { size >>= 1; }
}
"""
HOLD_FRAMES = """
const [ask, held] = [window.requestAnimationFrame, arguments[0]];
window.requestAnimationFrame = (frame) => {
  window.goOn = () => (window.requestAnimationFrame = ask)(frame);
  held();
};
"""


class Page:
    def __init__(self, browser: webdriver.Chrome, address: str, shots: Path) -> None:
        self.browser, self.address, self.shots = browser, address, shots
        self.size = (0, 0)
        browser.set_script_timeout(180)

    def wait(self, what: str, has_happened: Callable[[], object]) -> None:
        deadline = time.monotonic() + 180
        while not has_happened():
            self.check_console()
            if time.monotonic() > deadline:
                self.browser.save_screenshot(f"{self.shots}-failure.png")
                raise TimeoutError(f"waited in vain for {what}: {self.report()}")
            time.sleep(0.1)

    def check_console(self) -> None:
        errors = [line["message"] for line in self.browser.get_log("browser") if line["level"] == "SEVERE"]
        status = self.browser.execute_script("return document.querySelector('p').textContent")
        assert not errors and "cannot run" not in status, (errors, status)

    def open(self, width: int, height: int, phone: bool = False, replay: str | None = None) -> None:
        self.size, command = (width, height), self.browser.execute_cdp_cmd
        command("Emulation.setDeviceMetricsOverride", {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone})
        command("Emulation.setTouchEmulationEnabled", {"enabled": phone})
        script = command("Page.addScriptToEvaluateOnNewDocument", {"source": f"window.backlotInput = {json.dumps(replay)}"})
        self.browser.get(self.address)
        command("Page.removeScriptToEvaluateOnNewDocument", script)
        self.wait("the first frame", lambda: self.browser.execute_script("return Boolean(window.backlot)"))

    def in_game(self, x: float, y: float) -> tuple[float, float]:
        """From a sample's own 320 by 180 pixels to the page."""
        width, height = self.size
        unit = min(width / 320, height / 180)
        return width / 2 + (x - 160) * unit, height / 2 + (y - 90) * unit

    def report(self) -> dict[str, Any]:
        report: dict[str, Any] = json.loads(self.browser.execute_script("return backlot.report()"))
        return report

    def kept_volume(self) -> object:
        kept = """return Object.entries(localStorage).find(([key]) => key.endsWith('/settings.json["volume"]'))?.[1] ?? '[null]'"""
        return json.loads(self.browser.execute_script(kept))[0]

    def run(self, ticks: int) -> None:
        end = self.report()["ticks"] + ticks
        self.wait("the game to go on", lambda: self.report()["ticks"] >= end)

    def shoot(self, name: str) -> None:
        self.check_console()
        # Drawn in software, a 3D frame can take longer than the driver waits for a screenshot.
        self.browser.execute_async_script(HOLD_FRAMES)

        def is_taken() -> bool:
            with suppress(TimeoutException):
                return bool(self.browser.save_screenshot(f"{self.shots}-{name}.png"))
            return False

        assert any(is_taken() for _ in range(10)), "no screenshot could be taken"
        self.browser.execute_script("goOn()")

    def touch(self, kind: str, *fingers: tuple[float, float]) -> None:
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(fingers)]
        self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def begins(self, press: Callable[[], None]) -> None:
        """Gets past the title, and the words that a game opens with."""
        title = self.report()["scene"]
        self.run(40)
        press()
        self.wait("the title to go", lambda: self.report()["scene"] != title)
        self.run(120)

        def is_silent() -> bool:
            if said := self.report()["variables"].get("said"):
                press()
                self.run(20)
            return not said

        self.wait("the opening words to go", is_silent)

    def moves(self, name: str, hold: Callable[[], None], release: Callable[[], None]) -> None:
        """What `hold` holds down must move the hero to its right."""
        before = self.report()["characters"]
        assert before, "there is no hero"
        # The theatre's hero starts with its back to negative z.
        right = -1 if self.report()["scene"] == "Theatre" else 1
        hold()
        self.wait(f"{name} to move the hero", lambda: any((at[0] - before[hero][0]) * right > 1 for hero, at in self.report()["characters"].items()))
        self.shoot(name)
        release()

    def catches(self, name: str, snap: Callable[[], None]) -> None:
        """The flytrap has no hero. It snaps at one place until a fly comes by."""
        before = self.report()["variables"]["flies"]

        def has_caught() -> bool:
            snap()
            return bool(self.report()["variables"]["flies"] < before)

        self.wait(f"{name} to catch a fly", has_caught)
        self.shoot(name)


@contextmanager
def served(backlot: str, project: Path, graphics: str, shots: Path) -> Iterator[Page]:
    options = webdriver.ChromeOptions()
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in f"{QUIET} {GRAPHICS[graphics]}".split() + ["no-sandbox"] * as_root:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([backlot, "export", project, "--target", "web", "--out", folder], check=True)
        with subprocess.Popen([backlot, "preview", folder, "--json"], stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                address = json.loads(server.stdout.readline())["address"]
                with webdriver.Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options) as browser:
                    yield Page(browser, address, shots / f"{project.name}-{graphics.lower()}")
            finally:
                server.terminate()


def replay(page: Page, backlot: str, sample: str, graphics: str) -> None:
    file = PROJECTS / sample / "replays/win.json"
    desktop = json.loads(subprocess.check_output([backlot, "play", PROJECTS / sample, "--headless", "--input", file, "--json"]))
    page.open(640, 360, replay=file.read_text())
    page.browser.execute_script("backlot.skip(400)")
    page.run(1)
    page.shoot("replay")
    page.wait("the replay to end", lambda: page.browser.execute_script("return backlot.skip(500)"))
    report = page.report()
    assert report["graphics"].startswith(graphics) and {key: report[key] for key in desktop} == desktop, (report, desktop)
    print(f"{sample} on {graphics}: {report['ticks']} ticks, hash {report['hash']}, as on the desktop")


def keys(page: Page, sample: str) -> None:
    def send(*steps: tuple[str, str]) -> None:
        chain = ActionChains(page.browser)
        for verb, key in steps:
            getattr(chain, verb)(key)
        chain.perform()

    page.open(640, 360)
    if sample in TITLED:
        page.begins(lambda: send(("send_keys", Keys.RETURN)))
    if sample == "flytrap":
        page.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mouseMoved", **dict(zip("xy", page.in_game(*FLY_PATH)))})
        page.catches("keys", lambda: send(("send_keys", "f")))
    else:
        page.moves("keys", lambda: send(("key_down", "d")), lambda: send(("key_up", "d")))
    # The village has a menu of its own on Escape.
    send(*[("send_keys", key) for key in (Keys.F10 if sample == "village" else Keys.ESCAPE, Keys.DOWN, Keys.LEFT)])
    page.wait("the volume to be kept", lambda: page.kept_volume() == 9)
    page.shoot("settings")


def touches(page: Page, sample: str, width: int, height: int) -> None:
    page.open(width, height, phone=True)
    unit = min(height, width * 9 / 16) / 180
    stick = (42 * unit, height - (58 if sample == "duel" else 42) * unit)

    def tap(x: float = 160, y: float = 90) -> None:
        page.touch("touchStart", page.in_game(x, y))
        page.touch("touchEnd")

    def push() -> None:
        page.touch("touchStart", stick)
        page.touch("touchMove", (stick[0] + 40 * unit, stick[1]))

    if sample in TITLED:
        page.begins(lambda: tap(160, 56) if sample == "duel" else tap())
    if sample == "flytrap":
        page.catches(f"touch-{width}", lambda: tap(*FLY_PATH))
    else:
        page.moves(f"touch-{width}", push, lambda: page.touch("touchEnd"))


def at_the_pedlar(page: Page, phone: bool) -> Callable[[str, object], None]:
    """Opens the village afresh. Returns what waits for a variable's value."""
    page.open(640, 360, phone=phone)
    page.browser.execute_script("localStorage.clear()")
    page.open(640, 360, phone=phone)
    page.run(30)

    def wait_for(variable: str, value: object) -> None:
        page.wait(f"{variable} to be {value}", lambda: page.report()["variables"].get(variable) == value)
        page.run(4)

    return wait_for


CHOICES = ["Show me your wares.", "Any news?", "Goodbye."]


def menus_by_keys(page: Page) -> None:
    wait_for = at_the_pedlar(page, phone=False)

    def press(*keys: str) -> None:
        for key in keys:
            ActionChains(page.browser).send_keys(key).perform()
            page.run(4)

    press("e")
    wait_for("choices", CHOICES)
    press("e", Keys.DOWN, "e")
    wait_for("inventory", ["Scarf"])
    press(Keys.ESCAPE, "b")
    wait_for("in_inventory", True)
    page.shoot("keys-inventory")
    press(Keys.ESCAPE, Keys.ESCAPE, Keys.DOWN, Keys.DOWN, "e", Keys.LEFT, Keys.LEFT)
    page.wait("the volume to be kept", lambda: page.kept_volume() == 8)
    press(Keys.DOWN, Keys.DOWN, Keys.DOWN, "e", Keys.DOWN, Keys.DOWN, "e")
    wait_for("language", "he")
    page.shoot("keys-options")
    page.open(640, 360)
    page.run(2)
    assert (page.report()["variables"]["language"], page.report()["volume"]) == ("he", 8)


def menus_by_touch(page: Page) -> None:
    wait_for = at_the_pedlar(page, phone=True)

    def tap(*places: tuple[float, float]) -> None:
        for place in places:
            page.touch("touchStart", page.in_game(*place))
            page.run(2)
            page.touch("touchEnd")
            page.run(4)

    use, handle = (290, 146), (160, 8)
    tap(use)
    wait_for("choices", CHOICES)
    page.shoot("touch-choices")
    tap((160, 126), (160, 65))
    wait_for("inventory", ["Tea"])
    tap((160, 140), handle, (160, 88))
    wait_for("in_inventory", True)
    tap((100, 58))
    wait_for("inventory", [])
    tap((160, 133), handle, (160, 105))
    wait_for("in_options", True)
    page.touch("touchStart", page.in_game(240, 45))
    page.run(2)
    page.touch("touchMove", page.in_game(204, 45))
    page.run(2)
    page.touch("touchEnd")
    page.wait("the volume to be kept", lambda: page.kept_volume() == 5)
    tap((200, 96), (200, 124))
    wait_for("language", "ru")
    page.shoot("touch-options")


def village_menus(backlot: str, shots: Path) -> None:
    """In a copy that begins in the square, beside the pedlar."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(shutil.copytree(PROJECTS / "village", Path(folder) / "village-menus"))
        settings = json.loads((project / "backlot.json").read_text()) | {"start_scene": "scenes/square.scene.json"}
        (project / "backlot.json").write_text(json.dumps(settings))
        square = json.loads((project / "scenes/square.scene.json").read_text())
        hero = next(entity for entity in square["entities"] if entity["name"] == "Wren")
        hero["components"]["Transform"]["position"] = [226, 88]
        (project / "scenes/square.scene.json").write_text(json.dumps(square))
        with served(backlot, project, "OpenGL", shots) as page:
            menus_by_keys(page)
            menus_by_touch(page)
            page.browser.execute_script("localStorage.clear()")
            page.browser.execute_cdp_cmd("Emulation.setUserAgentOverride", {"userAgent": "Test", "acceptLanguage": "fr,he-IL,en"})
            page.open(640, 360)
            page.wait("the browser's language to be taken", lambda: page.report()["variables"].get("language") == "he")
    print("village: its conversation, shop, inventory and options work by the keys alone, and by touch")


def typing(page: Page) -> None:
    page.open(640, 360, phone=True)
    page.touch("touchStart", page.in_game(40, 8))
    page.touch("touchEnd")
    page.wait("the keyboard to be asked for", lambda: page.browser.execute_script("return document.activeElement.tagName") == "INPUT")
    command = page.browser.execute_cdp_cmd
    command("Input.imeSetComposition", {"text": "かね", "selectionStart": 2, "selectionEnd": 2})
    command("Input.insertText", {"text": "鐘"})
    ActionChains(page.browser).send_keys("ab", Keys.BACKSPACE, Keys.RETURN).perform()
    page.wait("the field to be left", lambda: page.browser.execute_script("return document.activeElement.tagName") == "CANVAS")
    assert page.report()["variables"]["name"] == "鐘a", page.report()
    print("A tap on a text field gives it the keyboard, and an input method's text")


def write_a_game_that_saves(project: Path) -> None:
    """Space saves, and `failures` counts how often the game is told that it could not."""
    rules = [
        {"when": "pressed", "action": "jump", "do": [{"do": "save"}]},
        {"when": "message", "message": "save_failed", "do": [{"do": "add_to_variable", "variable": "failures"}]},
    ]
    entity = {"id": "0000000000000001", "name": "Saver", "order": "i", "components": {"Rules": {"rules": rules}}}
    field = {"Widget": {}, "Button": {"types_into": "name", "by_keys": False}}
    entities = [entity, {"id": "0000000000000002", "name": "Field", "order": "j", "components": field}]
    project.mkdir()
    (project / "backlot.json").write_text(json.dumps({"format": 2, "name": "Saver"}))
    (project / "only.scene.json").write_text(json.dumps({"kind": "2d", "name": "Only", "entities": entities}))


def storage(page: Page) -> None:
    def press_until(variable: str, *keys: str) -> None:
        page.run(10)
        ActionChains(page.browser).send_keys(*keys).perform()
        page.wait(variable, lambda: page.report()["variables"].get(variable))

    page.open(640, 360)
    page.browser.execute_script(FILL_STORAGE)
    press_until("failures", Keys.SPACE)
    assert not page.report()["variables"].get("saved_1")
    page.shoot("full")

    page.browser.execute_script("localStorage.clear()")
    page.open(640, 360)
    first_tab = page.browser.current_window_handle
    page.browser.switch_to.new_window("tab")
    page.open(640, 360)
    ActionChains(page.browser).send_keys(Keys.ESCAPE, Keys.DOWN, Keys.LEFT).perform()
    page.wait("the volume to be kept", lambda: page.kept_volume() == 9)
    page.browser.switch_to.window(first_tab)
    press_until("saved_1", Keys.SPACE)
    ActionChains(page.browser).send_keys(Keys.ESCAPE, Keys.ESCAPE).perform()
    page.run(60)
    assert page.kept_volume() == 9
    print("A full storage is told of, and one tab keeps another's settings")


def main(backlot: str, shots: str, *samples: str) -> None:
    Path(shots).mkdir(parents=True, exist_ok=True)
    for sample in samples:
        for graphics in GRAPHICS:
            with served(backlot, PROJECTS / sample, graphics, Path(shots)) as page:
                replay(page, backlot, sample, graphics)
                if graphics == "OpenGL":
                    keys(page, sample)
                    touches(page, sample, 780, 360)
                    touches(page, sample, 360, 780)
                    print(f"{sample}: keys and touches play it, both ways up")
    if "village" in samples:
        village_menus(backlot, Path(shots))
    with tempfile.TemporaryDirectory() as folder:
        write_a_game_that_saves(Path(folder) / "saver")
        with served(backlot, Path(folder) / "saver", "OpenGL", Path(shots)) as page:
            storage(page)
            typing(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
