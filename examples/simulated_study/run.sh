#!/usr/bin/env bash
# A whole study, from photos to report, on simulated data. Usage: run.sh [FOLDER]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=${1:-out/simulated_study}
bin=${STIMFORGE_BIN:-$here/../../build/bin}
[[ -n ${STIMFORGE_BIN:-} ]] || "$here/../../dev" build stimforge example_draw_photos example_simulate_observers

if [[ -n $(ls -A "$out" 2>/dev/null) ]]; then
  echo "$out is not empty; remove it, or name another folder." >&2
  exit 1
fi

# In a real study, photos come from COCO and the files in data/ from your experiment.
"$bin/example_draw_photos" "$out/photos"
"$bin/stimforge" generate "$here/recipe.toml" --annotations "$out/photos/instances.json" --images "$out/photos" \
  --out "$out/set"
"$bin/example_simulate_observers" "$out/set" "$out/data"

cp "$here/study.toml" "$out"
"$bin/stimforge" analyze "$out/study.toml" --out "$out/results"
