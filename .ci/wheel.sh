#!/usr/bin/env bash
# Makes a wheel from what ./run test has compiled, and uses it as a user would.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
cd "$scratch"

# The wheel's build leaves its own settings there, such as a temporary prefix.
cp "$root/build/CMakeCache.txt" .
trap 'cp "$scratch/CMakeCache.txt" "$root/build"; rm -rf "$scratch"' EXIT
"$root/build/venv/bin/pip" wheel --quiet --disable-pip-version-check --no-deps --no-build-isolation \
  --config-settings "build-dir=$root/build" "$root"

unset PYTHONPATH
python3 -m venv venv
venv/bin/pip install --quiet --no-compile --disable-pip-version-check lockstep-*.whl
venv/bin/lockstep run cradle --steps 10 --json >report.json
venv/bin/python - <<'END'
import importlib.metadata, json, lockstep

assert lockstep.__version__ == importlib.metadata.version("lockstep")
sim = lockstep.Simulation("cradle")
sim.step(10)
assert sim.report()["kinetic_energy"] == json.load(open("report.json"))["kinetic_energy"]
assert sim.picture((160, 90)).max() > 0
END
# A user's type checker must find the package's annotations.
"$root/build/venv/bin/mypy" --strict --python-executable venv/bin/python "$root/examples/python/call_overhead.py"
