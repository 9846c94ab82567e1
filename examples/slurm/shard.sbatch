#!/usr/bin/env bash
#SBATCH --job-name=stimforge-shard
#SBATCH --cpus-per-task=2
#SBATCH --mem=2G
#SBATCH --time=01:00:00
set -euo pipefail
count=$1 out=$2
shift 2

stimforge generate "$@" --shard "$SLURM_ARRAY_TASK_ID/$count" --out "$out.shards/$SLURM_ARRAY_TASK_ID" \
  --threads "$SLURM_CPUS_PER_TASK"
