#!/usr/bin/env bash
# Makes a set as a Slurm job array of N shards, and merges them once all have succeeded.
#   submit.sh N OUT RECIPE --annotations FILE --images DIR [other flags of generate]
# After a failure, run it again: finished stimuli are kept.
set -euo pipefail
count=$1 out=${2%/} here=$(dirname "$0")
shift 2

array=$(sbatch --parsable --array="0-$((count - 1))" "$here/shard.sbatch" "$count" "$out" "$@")
sbatch --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes "$here/merge.sbatch" "$out"
