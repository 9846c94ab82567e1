"""Texture synthesis. FFTW's real transform of the same size is the yardstick that carries over between machines.

Set STIMFORGE_IPOL to Vacher and Briand's program (doi 10.5201/ipol.2021.324) to time it too.
"""

import os

import cv2
from harness import PROGRAMS, SHARED, STIMFORGE, Row, output_of, process_cost

PHOTO = SHARED / "coco/images/000000000154.jpg"
CORES = os.cpu_count()


def ipol_iteration(image, scratch):
    """The difference between two runs leaves out its start-up and analysis."""
    program = os.environ["STIMFORGE_IPOL"]
    short, long = (
        process_cost("env", "OMP_NUM_THREADS=1", program, image, scratch / "ipol.png", "-N", count, runs=2).seconds
        for count in (2, 7)
    )
    return (long - short) / 5


def rows(scratch):
    cases = [(512, 512, 1, 1), (256, 256, 1, 1), (480, 480, 1, 1), (640, 480, 1, 1), (509, 383, 1, 1), (512, 512, 3, 1)]
    for width, height, channels, threads in [*cases, (2048, 2048, 1, 1), (2048, 2048, 1, CORES)]:
        timings = output_of(PROGRAMS / "bench_texture", PHOTO, width, height, channels, threads)
        analysis, iteration, fftw = map(float, timings.split())
        task = f"iteration, {width}x{height} {'gray' if channels == 1 else 'colour'}, {threads} thread(s)"
        note = f"{iteration / width / height * 1e9:.0f} ns a pixel; {iteration / fftw:.0f} FFTW transforms"
        row = Row(task, iteration, note=f"{note}; analysis {analysis * 1000:.1f} ms")
        if "STIMFORGE_IPOL" in os.environ and width % 32 == 0 and width < 1000:
            image = cv2.imread(str(PHOTO), cv2.IMREAD_GRAYSCALE if channels == 1 else cv2.IMREAD_COLOR)
            cv2.imwrite(str(scratch / "in.png"), cv2.resize(image, (width, height)))
            row.peer, row.peer_seconds = "IPOL", ipol_iteration(scratch / "in.png", scratch)
        yield row

    command = [STIMFORGE, "apply", SHARED / "texture/camera_512.png", "--out", scratch / "out.png", "--threads", 1]
    yield Row("`apply`, 50 iterations at 512x512, 1 thread", process_cost(*command, "texture").seconds)
