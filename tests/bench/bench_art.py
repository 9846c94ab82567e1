"""The art styles on the first object of each category in the styles set, all on one thread."""

import csv
from functools import partial
from statistics import mean

import cv2
from harness import ALLOCATOR, PROGRAMS, SHARED, STIMFORGE, Row, best_seconds, output_of, use_the_programs_allocator
from skimage.segmentation import slic

STYLES = ["cartoon", "line_drawing", "sketch", "painting", "mosaic"]
# The peers keep their defaults. slic gets about as many segments as a mosaic has tesserae, and draws nothing.
PEERS = {
    "cartoon": ("OpenCV stylization", cv2.stylization),
    "sketch": ("OpenCV pencilSketch", cv2.pencilSketch),
    "mosaic": ("scikit-image slic", partial(slic, n_segments=2000)),
}


def framed_objects(folder):
    """The paths of an image and its mask for each category."""
    coco = ["--annotations", SHARED / "coco/instances.json", "--images", SHARED / "coco/images"]
    output_of(STIMFORGE, "generate", "styles", *coco, "--per-category=1", "--conditions=coco_color", "--out", folder)
    with open(folder / "manifest.csv", newline="") as manifest:
        return [(folder / row["filename"], folder / row["mask"]) for row in csv.DictReader(manifest)]


def seconds(style, side, *files):
    return float(output_of("env", *ALLOCATOR, PROGRAMS / "bench_art", style, side, *files))


def rows(scratch):
    cv2.setNumThreads(1)
    use_the_programs_allocator()
    objects = framed_objects(scratch / "set")
    for style in STYLES:
        name, peer = PEERS.get(style, ("", None))
        masked, whole, theirs = [], [], []
        # Taking turns exposes both sides to the same load.
        for image, mask in objects:
            masked.append(seconds(style, 512, image, mask))
            whole.append(seconds(style, 512, image))
            if peer:
                theirs.append(best_seconds(partial(peer, cv2.imread(str(image)))))
        for task, ours in [(f"{style}, 512 px", masked), (f"{style}, 512 px, no mask", whole)]:
            note = f"mean of {len(ours)}; slowest {max(ours) * 1000:.0f} ms"
            yield Row(task, mean(ours), name, mean(theirs) if peer else None, note)
        for side in (64, 2048):
            yield Row(f"{style}, {side} px", seconds(style, side, *objects[1]), note="one object")
