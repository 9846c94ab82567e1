import numpy as np
import stimforge as sf
from outside import check_programs, compiler_cache, repository_of_checkout, run


def test_a_build_without_the_optional_libraries_works_and_says_what_it_lacks(tmp_path):
    source = repository_of_checkout(tmp_path / "source")
    off = [f"-DSTIMFORGE_{name}=OFF" for name in ("RENDERING", "DOWNLOADS", "MATLAB_FILES", "HEIF")]
    run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", *off, cwd=source, **compiler_cache(source))
    run("cmake", "--build", "build", "--target", "stimforge", cwd=source, **compiler_cache(source))
    program = source / "build/bin/stimforge"
    check_programs(program.parent, tmp_path)
    linked = run("readelf", "--dynamic", program)
    assert not [name for name in ("embree", "assimp", "curl", "hdf5", "matio", "heif") if name in linked]

    def refusal(*arguments):
        result = run(program, *arguments, "--out", "result.png", cwd=tmp_path, check=False)
        assert result.returncode == 1
        return result.stdout

    (tmp_path / "photo.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    assert "-DSTIMFORGE_HEIF=ON" in refusal("apply", "photo.heic", "blur")
    (tmp_path / "data.h5").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(600))
    assert "-DSTIMFORGE_MATLAB_FILES=ON" in refusal("decode", "data.h5")
    sf.write_png(tmp_path / "mask.png", np.pad(np.full((32, 32), 255, np.uint8), 16))
    assert "-DSTIMFORGE_RENDERING=ON" in refusal("apply", "plain/down/0.png", "--mask", "mask.png", "stage")
