"""Importing the package leaves the rest of the process as it was."""

import platform
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="asks glibc and its loader")


def run_after_import(script):
    subprocess.run([sys.executable, "-c", f"import ctypes, stimforge._native\n{script}"], check=True)


def test_opencv_keeps_its_own_allocator():
    run_after_import("""
libraries = ctypes.CDLL(stimforge._native.__file__)
in_use, own = libraries._ZN2cv3Mat19getDefaultAllocatorEv, libraries._ZN2cv3Mat15getStdAllocatorEv
in_use.restype = own.restype = ctypes.c_void_p
assert in_use() == own()
""")


def test_malloc_still_maps_a_large_block_apart_from_its_heap():
    run_after_import("""
class Usage(ctypes.Structure):
    _fields_ = [("heap", ctypes.c_int * 3), ("mapped_blocks", ctypes.c_int), ("others", ctypes.c_int * 6)]

libc = ctypes.CDLL(None)
libc.mallinfo.restype = Usage
before = libc.mallinfo().mapped_blocks
libc.malloc(ctypes.c_size_t(24 << 20))
assert libc.mallinfo().mapped_blocks == before + 1
""")
