"""Calibration, pauses, and devices that will not do."""

import math

import pytest
from web_observer import CARD_PIXELS, PIXELS_PER_CM, items_of, trials_of

TABLET = {"viewport": {"width": 1080, "height": 810}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
DOT_PIXELS = "-parseFloat(document.querySelector('.dot').style.translate)"


def find_blind_spot(observer, press, gaps_cm):
    """Gives the distances between the dot and the square, in cm, at which the dot was stopped."""
    observer.sees("Measure your distance")
    observer.evaluate("""window.gaps = [];
      for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => {
        const x = (name) => document.querySelector(name)?.getBoundingClientRect().x;
        gaps.push(x(".square") - x(".dot"));
      }, true);""")
    for sweep, gap in enumerate(gaps_cm):
        observer.sees(f"({sweep + 1} of 3)")
        press()
        observer.sees("as soon as")
        observer.wait(f"{DOT_PIXELS} >= {gap * PIXELS_PER_CM}")
        press()
    return [gap / PIXELS_PER_CM for gap in observer.evaluate("gaps")[1:6:2]]


def test_a_tablet_is_calibrated_and_played_by_touch(chromium, short_match):
    observer = chromium(**TABLET)
    observer.browser.goto(f"{short_match.as_uri()}/index.html?list=1")
    observer.click("Continue")
    observer.sees("Measure your screen")
    box = observer.browser.page.locator("input").bounding_box()
    observer.browser.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert observer.evaluate("document.querySelector('.card').offsetWidth") == pytest.approx(525, abs=5)
    observer.match_card()
    # The first sweep is a slip.
    gaps = find_blind_spot(observer, lambda: observer.browser.click_at(300, 300), [0, 9, 9])
    assert "tap your choice" in observer.sees("Tap the cross")
    observer.play(items_of(short_match))
    distance = sorted(gaps)[1] / math.tan(math.radians(13.5))
    for row in observer.rows_on_page():
        assert row["input"] == "touch"
        assert float(row["distance_cm"]) == pytest.approx(distance, rel=0.03)
        width = 2 * float(row["distance_cm"]) * math.tan(math.radians(4)) * PIXELS_PER_CM
        assert float(row["sample_px"]) == pytest.approx(width, abs=1)


def test_a_calibration_that_cannot_be_right_is_repeated(chromium, short_match):
    observer = chromium()
    observer.browser.goto(f"{short_match.as_uri()}/index.html?list=1&distance_cm=150")
    observer.click("Continue")
    observer.match_card(600)
    observer.sees("From 150 cm away, the pictures do not fit")

    observer.browser.goto(f"{short_match.as_uri()}/index.html?list=1&observer=p1")
    observer.begin()
    # Both presses of each sweep come at once, however busy the machine is.
    observer.sees("Measure your distance")
    observer.evaluate("""(function press() {
      dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
      if (document.querySelector(".dot")) requestAnimationFrame(press);
    })()""")
    observer.sees("That measurement did not work")
    observer.begin("Measure again")
    find_blind_spot(observer, lambda: observer.browser.press("Space"), [6, 6, 6])
    observer.sees("click your choice, or press ← or →")


def test_leaving_full_screen_or_shrinking_the_screen_pauses_and_is_recorded(chromium, export):
    match = export("match", "--lists", 3)
    observer, trials = chromium(), trials_of(match)
    devtools = observer.browser.page.context.new_cdp_session(observer.browser.page)

    def set_window(width, scale=1):
        screen = {"screenWidth": 1280, "screenHeight": 800, "mobile": False}
        devtools.send(
            "Emulation.setDeviceMetricsOverride", {"width": width, "height": 800, "deviceScaleFactor": scale, **screen}
        )

    observer.browser.goto(f"{match.as_uri()}/index.html?list=1&distance_cm=57")
    observer.begin()
    observer.play(items_of(match)[:1])
    observer.click("Start")
    observer.find("left")
    observer.evaluate("document.exitFullscreen()")
    observer.sees("must fill the screen")
    observer.click("Continue")
    observer.play(trials[:1])

    observer.find("Start")
    set_window(400)
    observer.sees("no longer fit")
    set_window(1280)
    observer.click("Continue")
    observer.play(trials[1:2])

    observer.find("Start")
    set_window(1024, scale=1.25)
    observer.sees("zoom or the screen has changed")
    observer.click("Measure again")
    observer.match_card(round(CARD_PIXELS / 1.25))
    observer.play(trials[2:3])

    observer.find("Start")
    hide = "Object.defineProperty(document, 'hidden', { value: %s, configurable: true })"
    observer.evaluate(f"{hide % 'true'}.dispatchEvent(new Event('visibilitychange'))")
    observer.sees("out of sight")
    observer.evaluate(f"void {hide % 'false'}")
    observer.click("Continue")
    observer.play(trials[3:])
    rows = observer.rows_on_page()
    assert [(row["attempt"], row["pauses"], row["sample_px"]) for row in rows] == [
        ("2", "full_screen", "239"),
        ("1", "does_not_fit", "239"),
        ("1", "screen_changed", "192"),
        ("1", "hidden", "192"),
        ("1", "", "192"),
        ("1", "", "192"),
    ]
    assert [float(row["paused_ms"]) > 0 for row in rows] == [True] * 4 + [False] * 2


@pytest.mark.parametrize(
    ("device", "script", "reason"),
    [
        ({**TABLET, "viewport": {"width": 390, "height": 844}}, "", "screen is too small"),
        (
            TABLET,
            "Object.defineProperty(document, 'fullscreenEnabled', { value: undefined })",
            "cannot fill the screen",
        ),
        ({}, "indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }", "allow cookies and site data"),
    ],
)
def test_the_first_screen_says_why_a_device_will_not_do(device, script, reason, chromium, short_match):
    observer = chromium(**device)
    observer.browser.page.add_init_script(script)
    observer.browser.goto(f"{short_match.as_uri()}/index.html")
    observer.sees(reason)


def test_a_task_with_a_start_key_asks_a_tablet_for_its_keyboard(chromium, export):
    observer = chromium(**TABLET)
    observer.browser.goto(f"{export('blocks').as_uri()}/index.html")
    observer.sees("needs a keyboard")
    observer.browser.press("a")
    observer.sees("Welcome")


def test_the_first_screen_names_a_wrong_address_or_setting(chromium, server):
    observer = chromium()
    for query, settings, message in [
        ("list=5", {}, "list from 1 to 4"),
        ("list=1.5", {}, "list as a whole number"),
        ("distance_cm=near", {}, "distance_cm from 10 to 1000"),
        ("", {"saveurl": "/save"}, 'settings.js has "saveurl"'),
        ("", {"save_timeout_s": "30"}, '"save_timeout_s" must be written like 30'),
    ]:
        server.settings = settings
        observer.browser.goto(f"{server.url}/index.html?{query}")
        observer.sees(message)
