"""What a call from Python costs beside the same call in C++, and what a second Python thread gains."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from functools import partial

import stimforge as sf
from harness import ALLOCATOR, PROGRAMS, PYTHON, SHARED, Row, best_seconds, output_of

OPERATORS = ["fill", "blur", "jigsaw", "silhouette", "cartoon"]
TURNS = 10
SECONDS_OF_THREADED_WORK = 0.3


def beside_cpp(name, call, cpp):
    ours, theirs = [], []
    # Taking turns exposes both sides to the same load.
    for _ in range(TURNS):
        print(name, file=cpp.stdin, flush=True)
        theirs.append(float(cpp.stdout.readline()))
        ours.append(best_seconds(call))
    return min(ours), min(theirs)


def on_threads(count, call, calls):
    def work(_):
        for _ in range(calls // count):
            call()

    with ThreadPoolExecutor(count) as pool:
        return best_seconds(lambda: list(pool.map(work, range(count)))) / calls


def measure(scratch):
    coco = {"annotations": SHARED / "coco/instances.json", "images": SHARED / "coco/images"}
    stimuli = sf.generate("styles", scratch, conditions=["coco_gray", "coco_color"], per_category=1, **coco)
    # Otherwise one call would already use both cores.
    sf.set_threads(1)
    for row in range(2):
        image, mask = stimuli.image(row), stimuli.mask(row)
        files = [stimuli.folder / stimuli.manifest[column][row] for column in ("filename", "mask")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([PROGRAMS / "bench_python", *files], **pipes) as cpp:
            for name in OPERATORS:
                task = f"{name}, 512 px {'colour' if image.ndim == 3 else 'gray'}"
                call = partial(getattr(sf.ops, name), image, mask)
                ours, theirs = beside_cpp(name, call, cpp)
                yield Row(
                    f"{task}, from Python", ours, "from C++", theirs, f"{ours / theirs - 1:+.1%}; the aim is +10%"
                )
                calls = 2 * max(1, round(SECONDS_OF_THREADED_WORK / ours / 2))
                two, one = (on_threads(count, call, calls) for count in (2, 1))
                yield Row(f"{task}, two Python threads", two, "one thread", one, f"{one / two:.2f}x; the aim is 1.7x")


def rows(scratch):
    lines = output_of("env", *ALLOCATOR, PYTHON, __file__, scratch).splitlines()
    return [Row(*json.loads(line)) for line in lines]


if __name__ == "__main__":
    for measured in measure(sys.argv[1]):
        print(json.dumps(astuple(measured)))
