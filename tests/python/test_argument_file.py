"""`stimforge @FILE`, by which other languages run the program without a shell."""

import pytest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_is_one_argument(program, photos, tmp_path, encoding):
    out = tmp_path / "Bär's & $(x) %y%.png"
    words = ["apply", photos / "down/0.png", "blur sigma=1px", "--out"]
    program(*words, tmp_path / "plain.png")
    (tmp_path / "words.txt").write_text("\r\n".join(map(str, [*words, out])), encoding=encoding)
    program(f"@{tmp_path / 'words.txt'}")
    assert out.read_bytes() == (tmp_path / "plain.png").read_bytes()
