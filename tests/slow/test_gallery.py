import shutil

import pytest


@pytest.fixture(scope="module")
def gallery(stimforge, shared, tmp_path_factory):
    out = tmp_path_factory.mktemp("gallery") / "set"
    coco = ["--annotations", shared / "coco/instances.json", "--images", shared / "coco/images"]
    stimforge("generate", "contexts", *coco, "--per-category", "all", "--conditions", "full,incongruent", "--out", out)
    return (shutil.move(out, out.with_name("moved #1")) / "index.html").as_uri()


def test_rows_appear_on_scrolling_and_filters_narrow_them(page, gallery):
    page.goto(gallery)
    rows = page.locator("#sources tr")
    total = int(page.inner_text("#count").split()[0])
    assert 0 < rows.count() < total
    for _ in range(total):
        rows.last.scroll_into_view_if_needed()
        if rows.count() == total:
            break
    assert rows.count() == total

    page.select_option("#category", "zebra")
    zebras = rows.count()
    assert set(page.locator("#sources .category").all_inner_texts()) == {"zebra"}
    page.select_option("#flag", "not_alone")
    assert 0 < rows.count() < zebras
    assert all("not_alone" in text for text in rows.all_inner_texts())


def test_a_click_enlarges_and_keys_move_on(page, gallery):
    page.goto(gallery)
    page.locator("#sources button").first.click()
    page.wait_for_function("document.getElementById('picture').naturalWidth === 512")
    page.keyboard.press("ArrowRight")
    assert "incongruent" in page.inner_text("#caption")
    page.keyboard.press("m")
    assert "masks/" in page.get_attribute("#picture", "src")
    page.keyboard.press("Escape")
    assert not page.is_visible("#viewer")


def test_markup_in_a_category_stays_text(page, stimforge, shared, tmp_path):
    (tmp_path / "recipe.toml").write_text("[select]\nper_category = 1\n[conditions]\n'<i>full' = []")
    inputs = shared / "inputs"
    sources = ["--annotations", inputs / "annotations/category_html.json", "--images", inputs / "images"]
    stimforge("generate", tmp_path / "recipe.toml", *sources, "--out", tmp_path / "set")
    page.goto((tmp_path / "set/index.html").as_uri())
    assert page.inner_text("#sources .category") == "<b>bear</b> & <i>cub"
    assert page.locator("b, i").count() == 0
