#!/usr/bin/env bash
# Installs the wheel of dist into a new virtual environment, and uses it as a scientist would.
set -euo pipefail
cd "$(dirname "$0")/../.."
wheel=$(echo "$PWD"/dist/stimforge-*.whl)
coco=${STIMFORGE_SHARED:-$PWD/../shared}/coco
work=$(mktemp -d)
python3 -m venv "$work/venv"
. "$work/venv/bin/activate"
cd "$work"
time pip install --quiet "$wheel"
stimforge demo --out demo
python -c 'import numpy, stimforge; print(stimforge.ops.blur(numpy.eye(64) * 255).shape, len(stimforge.Imageset("demo")))'

if [[ ! -d $coco ]]; then
  echo "SKIPPED: there is no $coco, so the two imagesets and the report were not made." >&2
  exit
fi
for recipe in contexts styles; do
  stimforge generate $recipe --annotations "$coco/instances.json" --images "$coco/images" --out $recipe
  stimforge verify $recipe
done
stimforge export contexts --format brainscore --out brainscore
cat >study.toml <<'END'
[stimuli]
set = "contexts"

[[models]]
name = "a table of features"
file = "features.csv"
END
stimforge features contexts --out features.csv
stimforge analyze study.toml --out results
test -s results/report.html
