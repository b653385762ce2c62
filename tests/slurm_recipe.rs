//! `clusters/slurm.sh` against a stand-in for `sbatch`. The test on a real Slurm is in `shards.rs`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions, project};

const CONFIG: &str = "game = 'battleship'\nbattleship.boards = 2\nsubmissions = ['in']\nplayer = [{ name = 'random' }]";

/// Runs the recipe with this shell code as `sbatch`.
fn submit(arena: &Arena, shards: &str, sbatch: &str) -> Said {
    arena.write("test.toml", CONFIG).write("in/bo.txt", "").write("bin/sbatch", format!("#!/bin/sh\n{sbatch}"));
    fs::set_permissions(arena.path("bin/sbatch"), Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", arena.path("bin").display(), std::env::var("PATH").unwrap());
    let mut recipe = Command::new(project().join("clusters/slurm.sh"));
    recipe.args(["test.toml", shards, "all.db"]).current_dir(arena.path(""));
    recipe.env("PATH", path).env("RINGSIDE", RINGSIDE).output().unwrap().into()
}

#[test]
fn a_job_that_sbatch_refuses_is_not_tried_again_or_called_failed_shards() {
    let message = submit(&Arena::new(), "1200", r#"echo "sbatch: error: invalid $2" >&2; exit 1"#).refusal();
    assert_mentions(&message, &["invalid --array=1-1200\n", "sbatch refused", "MaxArraySize"]);
    assert!(!message.contains("Attempt 2") && !message.contains("logs"), "{message}");
}

#[test]
fn a_shard_that_had_other_submissions_is_played_again() {
    let arena = Arena::new();
    arena.plugin_as("wasteful.c", &[], "in/ann.so");
    // The first task does not find the submission. The script comes after six options.
    let sbatch = r#"
        shift 6
        cd all.db.shards
        [ -e tried ] || mv ../in/ann.so ..
        SLURM_JOB_ID=1 SLURM_ARRAY_TASK_ID=1 bash "$@"
        status=$?
        [ -e tried ] || mv ../ann.so ../in
        touch tried
        exit $status"#;
    assert_mentions(&submit(&arena, "1", sbatch).success().stderr, &["other players", "Attempt 2"]);
    assert_eq!(arena.stored("all.db").seats("ann").len(), 2);
}
