#!/usr/bin/env bash
# Plays a tournament as a Slurm job array, and merges its shards.
#
#   clusters/slurm.sh CONFIG SHARDS OUT [SBATCH OPTIONS...]
#
# The nodes must see the config, its plugins, OUT's folder and `ringside` (or $RINGSIDE) at the same paths.
set -euo pipefail

# Slurm takes no longer list of tasks than this.
readonly LONGEST_LIST=1000

fail() {
    echo "error: $2" >&2
    exit "$1"
}

# One task of the array. SQLite's locks are not dependable over a network, so the shard is written on the node. It
# gets its final name only once it is whole.
if [[ ${1-} == --task ]]; then
    ringside=$2
    config=$3
    seed=$4
    shards=$5
    index=$SLURM_ARRAY_TASK_ID
    echo "$index" >>accepted
    [[ ! -e $index-of-$shards.db ]] || exit 0
    local_folder=$(mktemp -d)
    trap 'rm -rf "$local_folder"' EXIT
    run=("$ringside" run "$config" --seed "$seed" --shard "$index/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}")
    "${run[@]}" --format config --out "$local_folder/shard.db" >"$local_folder/config"
    # A submission may build on one machine and be rejected on another, and such a shard could not be merged.
    diff config "$local_folder/config" >&2 || fail 1 "$HOSTNAME played other players or settings than the rest"
    cp "$local_folder/shard.db" "$index.part-$SLURM_JOB_ID"
    mv "$index.part-$SLURM_JOB_ID" "$index-of-$shards.db"
    exit
fi

[[ $# -ge 3 && $2 =~ ^[1-9][0-9]*$ ]] || fail 2 "usage: $0 CONFIG SHARDS OUT [SBATCH OPTIONS...]"
config=$(realpath -s -- "$1")
shards=$2
out=$(realpath -m -- "$3")
shift 3
[[ ! -e $out ]] || fail 2 "$out exists already, and results are never overwritten; choose another OUT"
ringside=$(command -v "${RINGSIDE:-ringside}") || fail 2 "ringside is not on the PATH; install it, or set RINGSIDE"
ringside=$(realpath -- "$ringside")

seed_in() {
    sed -n '/^seed = /{s///p;q;}'
}

# Dry runs check the config before anything is queued, name any rejected submissions, and draw a seed if the config has
# none. The seed is kept with the shards, so that giving this command again plays only those that are missing.
work=$out.shards
played=("$work"/*.db)
dry_run=("$ringside" run "$config" --dry-run)
if [[ -e ${played[0]} ]]; then
    resolved=$("${dry_run[@]}" --format config --seed "$(seed_in <"$work/config")")
    diff "$work/config" - <<<"$resolved" >&2 ||
        fail 2 "the shards in $work have other players or settings; undo the change, or remove that folder"
else
    resolved=$("${dry_run[@]}" --format config)
fi
seed=$(seed_in <<<"$resolved")
"${dry_run[@]}" --seed "$seed" --shard 1/1 >&2
mkdir -p -- "$work"
echo "$resolved" >"$work/config"

# The shards that have no file yet, as in "1-40,57".
missing() {
    for ((first = 1; first <= shards; first = last + 1)); do
        last=$first
        [[ ! -e $work/$first-of-$shards.db ]] || continue
        while ((last < shards)) && [[ ! -e $work/$((last + 1))-of-$shards.db ]]; do
            last=$((last + 1))
        done
        if ((last > first)); then echo "$first-$last"; else echo "$first"; fi
    done | paste -sd,
}

for attempt in 1 2 3; do
    tasks=$(missing)
    [[ -n $tasks ]] || break
    ((${#tasks} <= LONGEST_LIST)) || tasks=1-$shards
    echo "Attempt $attempt: shards $tasks" >&2
    # A failed task gives sbatch the same status as a refusal. But a job that is accepted is announced, unless sbatch
    # is told to be quiet, and its tasks add to the same file.
    : >"$work/accepted"
    sbatch --wait --array="$tasks" --job-name=ringside --chdir="$work" --output=%a.log --open-mode=append "$@" \
        "$(realpath -- "$0")" --task "$ringside" "$config" "$seed" "$shards" | tee -a "$work/accepted" >&2 ||
        [[ -s $work/accepted ]] ||
        fail 2 "sbatch refused the job, as it says above; check its options, and keep SHARDS below Slurm's MaxArraySize"
done
[[ -z $(missing) ]] || fail 1 "shards $(missing) failed three times; read their logs in $work, and give this command again"

"$ringside" merge "$work"/*-of-"$shards".db --out "$out"
rm -r -- "$work"
