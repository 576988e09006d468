# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that Lockstep needs, for ./run and CI to source.

core_packages=(
  g++ cmake ninja-build pkg-config zlib1g-dev
  libhwy-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libfmt-dev libhdf5-dev libeigen3-dev libstb-dev
  libassimp-dev libqhull-dev
)
window_packages=(
  libglfw3-dev libglew-dev libegl-dev libopengl-dev libglm-dev libimgui-dev fonts-inter
  fonts-jetbrains-mono libgl1-mesa-dri libegl-mesa0 libglx-mesa0 ffmpeg
)
app_packages=("${core_packages[@]}" "${window_packages[@]}")

core_test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libfclib-dev)
test_packages=("${core_test_packages[@]}" xvfb xauth xdotool x11-utils)

python_packages=(python3-dev python3-venv)

release_packages=(dpkg-dev file)
lint_packages=(git clang libclang-rt-dev clang-format clang-tidy libomp-dev shellcheck python3-pip)

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install the equivalents of: $*"
    return
  fi
  # The C library's version dates a system, whichever distribution it derives from.
  local libc
  libc=$(getconf GNU_LIBC_VERSION)
  if dpkg --compare-versions "${libc#glibc }" lt 2.36; then
    echo "This system, with $libc, is too old: its packages of Highway and toml++ cannot build Lockstep."
    echo "Use Debian 12, Ubuntu 24.04 or a later one, in a container if need be."
    return 1
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get update && apt-get install --no-install-recommends ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  # One unreachable third-party source should not stop the install.
  "${as_root[@]}" apt-get update -q || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${missing[@]}"
} >&2

# Makes ROOT/build/venv, with what the Python package's build and tests need, unless it is up to date.
install_python_tools() {
  local venv=$1/build/venv wanted=$1/tests/python/requirements.txt
  if cmp -s "$wanted" "$venv/requirements.txt"; then return; fi
  install_missing "${python_packages[@]}"
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --no-compile --disable-pip-version-check --requirement "$wanted"
  cp "$wanted" "$venv/requirements.txt"
} >&2
