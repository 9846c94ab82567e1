#!/usr/bin/env bash
# Usage: run.sh BUILD SECONDS [TARGET...]. What the fuzzers learn, and any input that fails, stays in BUILD/corpus.
set -euo pipefail
build=$(realpath "$1")
seconds=$2
shift 2
cd "$(dirname "$0")"
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <(basename -s .cpp ./*.cpp)

for target in "${targets[@]}"; do
  corpus=$build/corpus/$target
  mkdir -p "$corpus"
  count=0
  while read -r seed; do
    printf '%b' "$seed" >"$corpus/seed$((++count))"
  done < <(sed -n "s/^$target //p" seeds.txt)
  # Real files are better seeds, where they are at hand.
  real=${STIMFORGE_SHARED:-../../../shared}/inputs
  case $target in
    coco) [[ ! -d $real ]] || cp --no-preserve=mode "$real"/annotations/*.json "$corpus" ;;
    task) cp ../../assets/tasks/*.toml "$corpus" ;;
    image) [[ ! -d $real ]] || cp --no-preserve=mode "$real"/images/* "$corpus" ;;
  esac
  printf '%-10s' "$target"
  "$build/bin/fuzz_$target" -max_total_time="$seconds" -timeout=10 -max_len=8192 -rss_limit_mb=4096 \
    -artifact_prefix="$corpus-" "$corpus" >"$corpus.log" 2>&1 || { tail -n 60 "$corpus.log" && exit 1; }
  tail -n 1 "$corpus.log"
done
