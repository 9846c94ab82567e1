#!/usr/bin/env bash
# For compute nodes without a network: fetch the selected photos here, then generate from them alone.
#   download_first.sh N OUT RECIPE --annotations FILE --images CACHE [--seed N]
set -euo pipefail
count=$1 out=${2%/}
shift 2

stimforge select "$@" --download --out "$out.selection"
"$(dirname "$0")/submit.sh" "$count" "$out" "$@" --selection "$out.selection/selection.csv"
