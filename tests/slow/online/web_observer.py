"""A simulated observer, who knows the list and uses the page as a person would."""

import csv
import io
import json

from browsers import eventually

CARD_PIXELS = 257
PIXELS_PER_CM = CARD_PIXELS / 8.56

# Notes the pictures of each frame, by the styles that the browser has worked out, with their boxes from the centre.
# A one-back answer must come within a second, so it is given from here: whenever a picture follows itself.
WATCH_FRAMES = """
window.seen = [];
(function look(time) {
  const isShown = (image) => getComputedStyle(image).opacity === "1";
  const images = [...document.querySelectorAll(".stage img")].filter(isShown);
  const pictures = images.map((image) => {
    const { x, y, width, height } = image.getBoundingClientRect();
    return [image.getAttribute("src"), x + (width - innerWidth) / 2, y + (height - innerHeight) / 2, width, height];
  });
  if (JSON.stringify(pictures) !== JSON.stringify(seen.at(-1)?.pictures)) {
    seen.push({ pictures, time });
    if (window.answersRepeats && pictures.length && seen.at(-3)?.pictures[0]?.[0] === pictures[0][0]) {
      setTimeout(() => dispatchEvent(new KeyboardEvent("keydown", { key: " " })));
    }
  }
  requestAnimationFrame(look);
})();
"""


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def read_script(path):
    """The JSON that a script of the export assigns."""
    return json.loads(path.read_text().partition("=")[2].strip().removesuffix(";"))


def items_of(export, number=1):
    """Each trial's row is given as a dictionary."""
    columns = read_script(export / "task.js")["columns"]
    items = read_script(export / f"lists/{number}.js")["items"]
    return [{**item, "row": dict(zip(columns, item["row"], strict=True))} if "row" in item else item for item in items]


def trials_of(export, number=1):
    return [item for item in items_of(export, number) if item["kind"] == "trial"]


def option_to_choose(trial):
    """Right in the condition `full`, and wrong in any other."""
    response = trial["response"]
    is_right = trial["row"]["condition"] == "full"
    return next(option for option in response["options"] if (option["choice"] == response["correct"]) == is_right)


class Observer:
    def __init__(self, browser):
        self.browser = browser
        self.evaluate = browser.evaluate

    def text(self):
        return self.evaluate("document.body?.innerText ?? ''")

    def wait(self, expression):
        try:
            return eventually(lambda: self.evaluate(expression))
        except AssertionError:
            raise AssertionError(f"{expression} never held on a page that says: {self.text()}") from None

    def sees(self, words):
        self.wait(f"document.body?.innerText.includes({json.dumps(words)})")
        return self.text()

    def find(self, label):
        """The centre of the visible control with this label."""
        return self.wait(f"""[...document.querySelectorAll("button, a, summary")]
          .filter((node) => (node.ariaLabel ?? node.textContent) === {json.dumps(label)})
          .filter((node) => getComputedStyle(node).opacity === "1" && node.checkVisibility())
          .map((node) => (node.scrollIntoView({{ block: "nearest" }}), node.getBoundingClientRect()))
          .map((box) => [box.x + box.width / 2, box.y + box.height / 2])[0]""")

    def click(self, label):
        self.browser.click_at(*self.find(label))

    def match_card(self, pixels=CARD_PIXELS):
        self.sees("Measure your screen")
        self.evaluate(f"void (document.querySelector('input').value = {pixels - 1})")
        self.click("Larger")
        self.click("They match")

    def begin(self, label="Continue"):
        """From the first screen to the end of the calibration, where the address gives the distance."""
        self.click(label)
        self.match_card()
        self.wait("!document.querySelector('.card')")

    def answer(self, trial, by_key=False):
        option = option_to_choose(trial)
        label = option["label"] or option["side"]
        if by_key and option["key"]:
            self.find(label)
            self.browser.press({"left": "ArrowLeft", "right": "ArrowRight"}.get(option["key"], option["key"]))
        else:
            self.click(label)

    def play(self, items, with_keys=False):
        for place, item in enumerate(items):
            if item["kind"] == "message":
                self.sees("stay at this distance")
                self.click("Continue")
            elif item["kind"] == "scanner":
                self.sees("The run starts with")
                self.browser.press(item["key"])
            elif item["kind"] == "trial" and item["self_paced"]:
                self.click("Start")
                if item["response"]:
                    self.answer(item, by_key=with_keys and place % 2)
                else:
                    self.wait_out(item)

    def wait_out(self, trial):
        last = [picture["image"] for screen in trial["screens"] for picture in screen["pictures"]][-1]
        self.wait(f"seen.some(({{ pictures }}) => pictures[0]?.[0] === {json.dumps(last)})")

    def rows_on_page(self):
        """The table that the last screen offers to copy."""
        return parse_csv(self.wait("document.querySelector('textarea')?.value"))
