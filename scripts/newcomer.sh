#!/usr/bin/env bash
# Does what a newcomer would, on a bare Debian that it makes in build-newcomer. It needs root.
#
#   newcomer.sh RELEASE            the README's commands, in a clone of the last commit
#   newcomer.sh RELEASE PACKAGE    installs that .deb instead
set -euo pipefail

root=$(realpath "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..")
system=$root/build-newcomer/${1:?name a release, such as bookworm or trixie}
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
install_missing debootstrap

rm -rf --one-file-system "$system"
mkdir -p "$system"
debootstrap --variant=minbase --include=sudo,ca-certificates "$1" "$system" >/dev/null
# To reach the network as this machine does.
certificates=/etc/ssl/certs/ca-certificates.crt
cp /etc/hosts /etc/resolv.conf "$system/etc"
cp "$certificates" "$system/etc/ssl/host.crt"
chroot "$system" useradd --create-home --shell /bin/bash ada
echo 'ada ALL=(ALL) NOPASSWD: ALL' >"$system/etc/sudoers.d/ada"

# The mounts end with the command.
as_newcomer() {
  echo "== $1"
  chroot "$system" chown -R ada: /home/ada
  # shellcheck disable=SC2016
  unshare --mount bash -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
    chroot "$0" su - ada -c "export PIP_CERT=/etc/ssl/host.crt; $1"' "$system" "$1"
}
# What a desktop has anyway.
add_display='sudo apt-get install -qy --no-install-recommends xvfb xauth >/dev/null'
look='--frames 5 --screenshot window.png && test -s window.png'

if (($# > 1)); then
  cp "$2" "$system/home/ada/lockstep.deb"
  as_newcomer 'sudo apt-get update -q && sudo apt-get install -qy ./lockstep.deb >/dev/null'
  as_newcomer 'lockstep doctor && lockstep run cradle --steps 20 --video cradle.mp4'
  as_newcomer "$add_display && xvfb-run -a lockstep $look"
else
  git clone --quiet "$root" "$system/home/ada/lockstep"
  as_newcomer 'cd lockstep && ./run build'
  as_newcomer "$add_display && cd lockstep && xvfb-run -a ./run $look"
  as_newcomer "cd lockstep && OMP_NUM_THREADS=1 ./run test --parallel $(nproc)"
  as_newcomer 'python3 -m venv venv && venv/bin/pip install --quiet ./lockstep'
  as_newcomer 'venv/bin/lockstep run cradle --steps 20 && venv/bin/python -c "import lockstep"'
fi
echo "All of it worked."
