#!/usr/bin/env bash
# Plays a tournament as a Slurm job array, and merges its shards.
#
#   clusters/slurm.sh CONFIG SHARDS OUT [SBATCH OPTIONS...]
#
# The nodes must see the config, its plugins, OUT's folder and `ringside` (or $RINGSIDE) at the same paths.
set -euo pipefail

# One task of the array. SQLite's locks are not dependable over a network, so the shard is written on the node. It
# gets its final name only once it is whole.
if [[ ${1-} == --task ]]; then
    ringside=$2 config=$3 seed=$4 shards=$5 index=$SLURM_ARRAY_TASK_ID
    local_folder=$(mktemp -d)
    trap 'rm -rf "$local_folder"' EXIT
    "$ringside" run "$config" --seed "$seed" --shard "$index/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
        --out "$local_folder/shard.db" >/dev/null
    cp "$local_folder/shard.db" "$index.part-$SLURM_JOB_ID"
    mv "$index.part-$SLURM_JOB_ID" "$index-of-$shards.db"
    exit
fi

fail() {
    echo "error: $2" >&2
    exit "$1"
}

[[ $# -ge 3 && $2 =~ ^[1-9][0-9]*$ ]] || fail 2 "usage: $0 CONFIG SHARDS OUT [SBATCH OPTIONS...]"
config=$(realpath -s -- "$1") shards=$2 out=$(realpath -m -- "$3")
shift 3
[[ ! -e $out ]] || fail 2 "$out exists already, and results are never overwritten; choose another OUT"
ringside=$(command -v "${RINGSIDE:-ringside}") || fail 2 "ringside is not on the PATH; install it, or set RINGSIDE"
ringside=$(realpath -- "$ringside")

# A dry run checks the config before anything is queued, and draws a seed if the config has none. The seed is kept
# with the shards, so that giving this command again plays only those that are missing.
work=$out.shards
seed=$("$ringside" run "$config" --dry-run --format config | sed -n 's/^seed = //p')
mkdir -p -- "$work"
[[ -s $work/seed ]] || echo "$seed" >"$work/seed"
seed=$(<"$work/seed")
"$ringside" run "$config" --dry-run --seed "$seed" --shard "1/$shards" >/dev/null

missing() {
    for ((index = 1; index <= shards; index++)); do
        [[ -e $work/$index-of-$shards.db ]] || echo "$index"
    done | paste -sd,
}

for attempt in 1 2 3; do
    tasks=$(missing)
    [[ -n $tasks ]] || break
    echo "Attempt $attempt: shards $tasks" >&2
    # The files say which tasks failed, so the exit status is not needed.
    sbatch --wait --array="$tasks" --job-name=ringside --chdir="$work" --output=%a.log --open-mode=append "$@" \
        "$(realpath -- "$0")" --task "$ringside" "$config" "$seed" "$shards" >&2 || true
done
[[ -z $(missing) ]] || fail 1 "shards $(missing) failed three times; read their logs in $work, and give this command again"

"$ringside" merge "$work"/*-of-"$shards".db --out "$out"
rm -r -- "$work"
