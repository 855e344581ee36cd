#!/bin/sh
# One shard of a search for each task of a Slurm job array:
#
#   sbatch --array=1-8 --gpus=1 scripts/search.sbatch FOLDER --rule D3 --soups 10000000 --seed 7
#   dihedra search --merge FOLDER/shard-*.json
#
# Every node must see FOLDER and find `dihedra` on its PATH, or at $DIHEDRA. A task that is requeued or
# submitted again goes on from its checkpoint. To submit only some tasks again, set SHARDS to the size of
# the whole array.
#
#SBATCH --job-name=dihedra-search
#SBATCH --cpus-per-task=2
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

folder=${1:?usage: sbatch --array=1-N search.sbatch FOLDER [flags of dihedra search]}
shift
shard=${SLURM_ARRAY_TASK_ID:?submit this as a job array, with --array=1-N}
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}

mkdir -p "$folder"
# With exec, Slurm's request to terminate reaches the search, which then saves before it stops.
exec "${DIHEDRA:-dihedra}" search --engine gpu --shard "$shard/$shards" \
    --checkpoint "$folder/shard-$shard-of-$shards.json" "$@"
