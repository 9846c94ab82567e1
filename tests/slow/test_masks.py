import json

import cv2
import numpy as np
from pycocotools import mask as coco_mask


def test_random_polygons_and_their_rle_equal_pycocotools(stimforge, tmp_path):
    rng = np.random.default_rng(0)
    height, width = 37, 53
    annotations, expected = [], []
    for trial in range(3000):
        # Whole, half and free coordinates, crossing themselves and all four borders.
        step = [1, 0.5, 0.1, 0.01][trial % 4]
        polygons = [
            (np.round(rng.uniform(-15, 70, 2 * rng.integers(3, 9)) / step) * step).tolist()
            for _ in range(trial % 2 + 1)
        ]
        rle = coco_mask.merge(coco_mask.frPyObjects(polygons, height, width))
        for segmentation in (polygons, {"size": rle["size"], "counts": rle["counts"].decode()}):
            annotations.append({"id": len(annotations), "image_id": 1, "category_id": 1, "segmentation": segmentation})
            expected.append(coco_mask.decode(rle) * 255)
    images = [{"id": 1, "file_name": "a.png", "width": width, "height": height}]
    file = tmp_path / "instances.json"
    file.write_text(json.dumps({"images": images, "categories": [{"id": 1, "name": "a"}], "annotations": annotations}))

    stimforge("masks", "--annotations", file, "--out", tmp_path / "masks")
    for index, mask in enumerate(expected):
        assert np.array_equal(cv2.imread(str(tmp_path / f"masks/{index}.png"), cv2.IMREAD_UNCHANGED), mask), index
