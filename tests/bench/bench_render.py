"""The rendered and shape styles on the first object of each category in the styles set, all on one thread."""

from functools import partial
from statistics import mean

import cv2
from bench_art import framed_objects
from harness import ALLOCATOR, PROGRAMS, SHARED, Row, best_seconds, output_of
from skimage.morphology import medial_axis

RENDERED = ["place", "stage"]
SHAPES = ["silhouette", "convex_hull", "outline", "skeleton"]


def seconds(step, side, donor, *files):
    return float(output_of("env", *ALLOCATOR, PROGRAMS / "bench_render", step, side, donor, *files))


def summary(task, ours, peer="", theirs=()):
    note = f"mean of {len(ours)}; slowest {max(ours) * 1000:.0f} ms"
    return Row(task, mean(ours), peer, mean(theirs) if theirs else None, note)


def rows(scratch):
    objects = framed_objects(scratch / "set")
    donor = objects[0][0]
    meshes = sorted(SHARED.glob("meshes/*/*.glb"))
    for step in RENDERED + SHAPES:
        ours, theirs = [], []
        # Taking turns exposes both sides to the same load. The peer neither prunes nor draws.
        for image, mask in objects:
            ours.append(seconds(step, 512, donor, image, mask))
            if step == "skeleton":
                theirs.append(best_seconds(partial(medial_axis, cv2.imread(str(mask), cv2.IMREAD_GRAYSCALE) > 127)))
        yield summary(f"{step}, 512 px", ours, "scikit-image medial_axis" if theirs else "", theirs)
        if step in RENDERED:
            yield summary(f"{step}, 512 px, mesh", [seconds(step, 512, donor, *objects[0], mesh) for mesh in meshes])
        for side in (64, 2048):
            yield Row(f"{step}, {side} px", seconds(step, side, donor, *objects[1]), note="one object")
    yield Row("place, 512 px, panorama", seconds("place", 512, min(SHARED.glob("panoramas/*.jpg")), *objects[1]))
