#!/usr/bin/env bash
# Runs the example commands of README.md and docs/*.md with no GPU, each page in an empty folder.
# docs/testing.md says which blocks are run.
#
#   usage: run_commands.sh LOCKSTEP ROOT
set -euo pipefail

if (($# != 2)); then
  echo "usage: $0 LOCKSTEP ROOT" >&2
  exit 2
fi
program=$(realpath -e "$1")
root=$(realpath -e "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/bin"
ln -s "$program" "$scratch/bin/lockstep"
export PATH=$scratch/bin:$PATH
export XDG_STATE_HOME=$scratch/state XDG_CONFIG_HOME=$scratch/config
export CUDA_VISIBLE_DEVICES='' OMP_NUM_THREADS=1
unset DISPLAY WAYLAND_DISPLAY LOCKSTEP_AUTOSAVE

# Saves the page's example files in the working folder, and prints each command as "LINE COMMAND".
extract() {
  awk '
    function refuse(reason) {
      print FILENAME ":" FNR ": " reason >"/dev/stderr"
      refused = 1
    }
    /^```/ {
      if (inside && command != "") refuse("the block ends within a command")
      if (file != "") close(file)
      inside = !inside
      language = inside ? substr($0, 4) : ""
      opened = FNR
      file = command = ""
      next
    }
    !inside {
      if (/^    +lockstep /) refuse("put this command in an sh or a console block")
      next
    }
    language == "sh" {
      if (command == "") start = FNR
      command = command $0
      if (sub(/\\$/, "", command)) next
      if (command !~ /^ *(#|$)/) print start, command
      command = ""
      next
    }
    FNR == opened + 1 && (language == "toml" || language == "text") && /^# [a-z0-9_-]+\.[a-z]+$/ {
      file = $2
    }
    file != "" { print >file }
    END {
      if (inside) refuse("a block is not closed")
      exit refused
    }
  ' "$1"
}

# Any other failure to draw is left for the examples to show.
draws=true
probe=$(lockstep run figure8 --steps 0 --size 16x16 --screenshot "$scratch/probe.png" 2>&1) || true
[[ $probe != *"this build has no window"* ]] || draws=false

ran=0 skipped=0 failed=0
for page in "$root/README.md" "$root"/docs/*.md; do
  name=${page#"$root"/}
  mkdir -p "$scratch/pages/$name"
  cd "$scratch/pages/$name"
  extract "$page" >"$scratch/commands"
  while read -r line command; do
    if ! $draws && [[ $command =~ --(screenshot|video) ]]; then
      ((++skipped))
      continue
    fi
    expected=0
    if [[ $command =~ \#.*exit\ status\ ([0-9]+)$ ]]; then expected=${BASH_REMATCH[1]}; fi
    echo "[$SECONDS s] $name:$line: $command"
    status=0
    bash -e -o pipefail -c "$command" </dev/null >"$scratch/log" 2>&1 || status=$?
    ((++ran))
    if ((status != expected)); then
      cat "$scratch/log"
      echo "FAILED: $name:$line: exit status $status, expected $expected"
      ((++failed))
      break # The page's later commands may need this one's files.
    fi
  done <"$scratch/commands"
done

echo "$ran commands ran in $SECONDS s and $failed failed; $skipped were skipped as this build cannot draw"
((ran > 0 && failed == 0))
