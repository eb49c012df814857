#!/usr/bin/env bash
# Spreads one verify run over a Slurm job array, and merges the shards when all have ended.
#
#     examples/verify.slurm SHARDS FOLDER [VERIFY OPTION...]
#
# FOLDER must be new or empty, and on a file system that the nodes share. It receives merged.json and summary.txt.
# The exit status is the merge's. Set RAYGAUGE if the command is not on the PATH, and SBATCH_PARTITION and the like
# for your cluster.
set -euo pipefail
raygauge=${RAYGAUGE:-raygauge}

if [[ ${1:-} == --in-array ]]; then
    folder=$2
    shift 2
    # A fault is a result, which the merge reports. Only a run that could not be made fails the job.
    "$raygauge" verify "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --jobs "${SLURM_CPUS_ON_NODE:-1}" \
        --json "$folder/shard-$SLURM_ARRAY_TASK_ID.json" || (($? == 1))
    exit
fi

if (($# < 2)); then
    echo "usage: $0 SHARDS FOLDER [VERIFY OPTION...]" >&2
    exit 2
fi
shards=$1
folder=$(realpath -m "$2")
shift 2
mkdir -p "$folder"
if [[ -n $(ls -A "$folder") ]]; then
    echo "$folder is not empty, and shards of an earlier run could pass for this one's" >&2
    exit 2
fi

sbatch --wait --job-name raygauge --array "1-$shards" --output "$folder/shard-%a.log" "$0" --in-array "$folder" "$@" >&2 ||
    echo "A shard failed: see the logs in $folder" >&2
"$raygauge" merge "$folder"/shard-*.json --json "$folder/merged.json" | tee "$folder/summary.txt"
