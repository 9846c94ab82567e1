#!/usr/bin/env bash
# Exports a set in every format.
#   export_all.sh SET OUT
set -euo pipefail
set=$1 out=$2

stimforge export "$set" --format psychopy --lists 2 --out "$out/psychopy"
stimforge export "$set" --format psychtoolbox --task categorize --out "$out/psychtoolbox"
stimforge export "$set" --format mworks --repeats 2 --out "$out/mworks"
stimforge export "$set" --format jspsych --lists 2 --seed 1 --out "$out/jspsych"
stimforge export "$set" --format brainscore --name Lab.Objects1 --out "$out/brainscore"
stimforge export "$set" --format coco --out "$out/coco"
