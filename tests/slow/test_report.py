"""The report of the worked example, in a browser."""

import shutil
import subprocess

import pytest

TEXT_FAULTS = """() => {
  const svg = document.documentElement, frame = svg.getBoundingClientRect(), faults = [];
  const texts = [...svg.querySelectorAll("text")].map(text => [text, text.getBoundingClientRect()]);
  for (const [text, a] of texts) {
    if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom)
      faults.push(`cut off: ${text.textContent}`);
    for (const [other, b] of texts) {
      if (other === text || text.hasAttribute("transform") || other.hasAttribute("transform")) continue;
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 3) faults.push(`${text.textContent} overlaps ${other.textContent}`);
    }
  }
  return faults;
}"""


@pytest.fixture(scope="module")
def results(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    subprocess.run([root / "examples/simulated_study/run.sh", folder], check=True)
    return folder / "results"


def test_the_page_needs_no_other_file(page, results, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    address = shutil.copy(results / "report.html", tmp_path / "report.html").as_uri()
    page.goto(address)
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert page.locator("figure svg").count() == len(list(results.glob("figures/*.svg")))
    assert "Simulated data" in page.locator(".warning").inner_text()


def test_every_link_leads_somewhere(page, results):
    page.goto((results / "report.html").as_uri())
    links = page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
    assert len(links) > 40
    for link in links:
        assert page.locator(link).count() == 1 if link.startswith("#") else (results / link).is_file()


@pytest.mark.parametrize("figure", ["signature_humans", "conditions_humans", "agreement"])
def test_hovering_shows_the_stimulus(page, results, figure):
    page.goto((results / "report.html").as_uri())
    assert page.locator("#tip").is_hidden()
    page.locator(f"#{figure} [data-stimulus]").last.hover(force=True)
    picture = page.locator("#tip img")
    assert picture.is_visible()
    picture.evaluate("image => image.decode()")

    # Points overlap, so the one under the pointer is read back, and looked up in the manifest.
    index = int(page.locator(f"#{figure} [data-stimulus]:hover").get_attribute("data-stimulus"))
    stimulus_id = (results / "../set/manifest.csv").read_text().splitlines()[index + 1].split(",")[0]
    assert page.locator("#tip p").inner_text().splitlines()[0] == stimulus_id
    assert picture.get_attribute("src") == page.locator("#pictures").text_content().split("\n")[index]
    page.mouse.move(1, 300)
    assert page.locator("#tip").is_hidden()


def test_each_svg_fits_a_page_with_its_text_whole(page, results):
    for path in results.glob("figures/*.svg"):
        page.goto(path.as_uri())
        assert page.locator("parsererror").count() == 0, path.name
        assert page.evaluate("document.documentElement.viewBox.baseVal.width") <= 510, path.name
        assert page.evaluate(TEXT_FAULTS) == [], path.name
