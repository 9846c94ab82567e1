#!/usr/bin/env bash
#SBATCH --job-name=stimforge-merge
#SBATCH --mem=2G
#SBATCH --time=01:00:00
set -euo pipefail

stimforge merge "$1".shards/* --out "$1" --threads 1
