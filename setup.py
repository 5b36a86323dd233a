"""Builds cython_src/a/_b.pyx as the module scfg_sampler.a._b, and writes base/_keywords.py.

With SCFG_CHECKS=1 in the environment, memoryviews and C++ containers check their bounds.
"""

import os
import runpy
import shutil
from pathlib import Path

import numpy as np
from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKS = os.environ.get("SCFG_CHECKS") == "1"
BUILD = Path("build", "checked" if CHECKS else "fast")
SOURCES = BUILD / "pyx"
# Holds Cython's memoryview code once, which every module would otherwise compile anew.
RUNTIME = "scfg_sampler.base._runtime"
FLAGS = [
    "-std=c++17",
    "-O2" if CHECKS else "-O3",  # a checked build is for tests, and should not take long
    "-g0",
    "-fno-tree-vectorize",  # the hot loops run once or twice, too few to repay a vector prologue
    "-ffp-contract=off",  # fused multiply-adds would make a seed's chain depend on the processor
    "-Wno-unused-function",  # Cython emits converters that nothing calls
]


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.relative_to(SOURCES).with_suffix("").parts),
        [str(source)],
        language="c++",
        include_dirs=[np.get_include()],
        define_macros=[("_GLIBCXX_ASSERTIONS", "1")] if CHECKS else [],
        extra_compile_args=FLAGS,
    )


runpy.run_path("build_support/keywords.py", run_name="__main__")
# Cython finds a .pxd by its dotted name, so the sources must lie under the package's name.
shutil.rmtree(SOURCES, ignore_errors=True)
shutil.copytree("cython_src", SOURCES / "scfg_sampler")
modules = [extension(path) for path in sorted(SOURCES.rglob("*.pyx"))]
jobs = os.process_cpu_count() or 1

setup(
    ext_modules=cythonize(
        [*modules, Extension(RUNTIME, [str(BUILD / "_runtime.c")], extra_compile_args=["-g0"])],
        include_path=[str(SOURCES)],
        build_dir=str(BUILD / "cpp"),
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKS,
            "initializedcheck": CHECKS,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build": {"build_base": str(BUILD)}, "build_ext": {"parallel": jobs}},
)
