"""Annotation files of any size, for the benchmarks."""

import json
import random

from harness import SHARED

COCO = SHARED / "coco"
COCO_TRAIN = {"images": 118_287, "annotations": 860_001}


def write_copies(path, images, annotations):
    """The sample's photos over and over under new ids, with as many of their annotations as are asked for."""
    sample = json.loads((COCO / "instances.json").read_text())
    # Each record's text after its ids.
    tails = {photo["id"]: [] for photo in sample["images"]}
    for record in sample["annotations"]:
        rest = {key: value for key, value in record.items() if key not in ("id", "image_id")}
        tails[record["image_id"]].append(json.dumps(rest, separators=(",", ":"))[1:])
    photos = [sample["images"][index % len(tails)] for index in range(images)]
    offered = [(index, tail) for index, photo in enumerate(photos) for tail in tails[photo["id"]]]
    kept = random.Random(0).sample(offered, annotations)

    with path.open("w") as file:
        head = {key: sample[key] for key in ("info", "licenses", "categories")}
        head["images"] = [{**photo, "id": index} for index, photo in enumerate(photos)]
        file.write(json.dumps(head)[:-1] + ',"annotations":[')
        file.writelines(
            f'{"," if number else ""}{{"id":{number},"image_id":{index},{tail}'
            for number, (index, tail) in enumerate(kept)
        )
        file.write("]}")
    return ["--annotations", path, "--images", COCO / "images"]


def write_icons(path, objects, categories=10):
    """That many photos of one object each, and as many without, all of one small file."""
    icon = SHARED / "inputs/images/upright.png"
    images = [{"id": index, "file_name": icon.name, "width": 96, "height": 64} for index in range(2 * objects)]
    outlines = [[[30, 10, 60 + index % 9, 14, 62, 50, 34, 44 + index % 7]] for index in range(objects)]
    annotations = [
        {"id": index, "image_id": index, "category_id": index % categories, "segmentation": outline}
        for index, outline in enumerate(outlines)
    ]
    names = [{"id": index, "name": f"kind{chr(ord('a') + index)}"} for index in range(categories)]
    path.write_text(json.dumps({"images": images, "annotations": annotations, "categories": names}))
    return ["--annotations", path, "--images", icon.parent]
