"""What ships: the command, the stubs, the examples and the manual."""

import ast
import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import _lockstep_program
import lockstep

ROOT = Path(__file__).parents[2]
PACKAGE = Path(lockstep.__file__).parent


def test_the_command_is_of_the_same_version(python):
    assert python("-m", "lockstep", "--version") == f"lockstep {lockstep.__version__}\n"


@pytest.mark.parametrize(
    "arguments", [["-c", "import lockstep"], ["-c", "import _lockstep_program as p; p.main()"]]
)
def test_a_missing_library_is_named_with_its_package(arguments):
    # A copy that asks for a version of fmt that no system has.
    shutil.copytree(PACKAGE, "site/lockstep")
    shutil.copy(_lockstep_program.__file__, "site")
    for binary in Path("site/lockstep/bin/lockstep"), *Path("site/lockstep").glob("_core*.so"):
        binary.write_bytes(binary.read_bytes().replace(b"libfmt.so.", b"libfmt.no."))
    environment = os.environ | {"PYTHONPATH": "site"}
    result = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert re.search("lacks libfmt.no.*sudo apt install libfmt-dev", result.stderr)


@pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")
def test_a_build_names_its_missing_packages_and_can_do_without_the_window():
    def configure(*absent):
        flags = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}={name in absent}" for name in ("fmt", "glm")]
        flags += ["-DLOCKSTEP_WINDOW_OPTIONAL=ON", "-DLOCKSTEP_CUDA=OFF", "-DBUILD_TESTING=OFF"]
        command = ["cmake", "-S", ROOT, "-B", "build", "-G", "Ninja", *flags]
        result = subprocess.run(command, capture_output=True, text=True)
        return result.returncode, " ".join(result.stderr.split())

    status, said = configure("fmt", "glm")
    assert status == 1
    assert re.search("sudo apt install libfmt-dev .*libglm-dev", said)
    status, said = configure("glm")
    assert status == 0
    assert re.search("Building without the window .* install .*libglm-dev", said)


def test_a_build_without_the_window_says_so():
    sim = lockstep.Simulation("figure8")
    if b"this build has no window" not in _lockstep_program.PROGRAM.read_bytes():
        pytest.skip("this build has the window")
    for call in sim.picture, sim.show:
        with pytest.raises(lockstep.InputError, match="this build has no window"):
            call()
    assert sim._repr_png_() is None


def test_the_stub_has_the_names_of_the_module():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    def defined(node):
        return public(
            each.target.id if isinstance(each, ast.AnnAssign) else each.name
            for each in node.body
            if isinstance(each, ast.AnnAssign | ast.ClassDef | ast.FunctionDef)
        )

    stub = ast.parse((PACKAGE / "_core.pyi").read_text())
    assert (PACKAGE / "py.typed").exists()
    assert defined(stub) == public(vars(lockstep._core))
    for node in stub.body:
        if isinstance(node, ast.ClassDef):
            assert defined(node) == public(vars(getattr(lockstep._core, node.name)))


def test_the_sweep_runs_on_a_local_cluster(python):
    pytest.importorskip("distributed")
    rows = list(csv.DictReader(python(ROOT / "examples/python/sweep.py").splitlines()))
    assert len(rows) == 6
    for row in rows:
        exact = 2**2 / (2 * float(row["friction"]) * 9.81)
        assert float(row["distance"]) == pytest.approx(exact, rel=0.01)


def examples_of(page):
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return blocks if "import lockstep" in "".join(blocks) else []


@pytest.mark.gl
@pytest.mark.parametrize(
    "page",
    [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if examples_of(page)],
    ids=lambda page: page.name,
)
def test_the_manuals_examples_print_what_it_says(python, page):
    pytest.importorskip("scipy")
    script = "\n".join(examples_of(page))
    promised = re.findall(r"^print\(.*\)  # (.*)$", script, re.MULTILINE)
    assert python("-c", script).splitlines() == promised
