#!/usr/bin/env bash
# Runs clusters/slurm.sh with these arguments on a real two-node Slurm, and cancels one task on the way. It prints the
# nodes that ran tasks, and needs root.
#
# The daemons authenticate nobody. That is safe only because they live in network, host-name and process namespaces of
# their own, which nothing outside can reach and which end with this script.
set -euo pipefail
if [[ $$ != 1 ]]; then
    exec unshare --net --uts --pid --mount-proc --kill-child "$0" "$@"
fi
hostname localhost
ip link set lo up
# Name look-ups give IPv4 addresses only if the machine has one besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=trial
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=$state
SlurmdSpoolDir=$state/%n
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/%n.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/%n.log
NodeName=north NodeHostname=localhost Port=7001 CPUs=1
NodeName=south NodeHostname=localhost Port=7002 CPUs=1
PartitionName=all Nodes=north,south Default=YES
END

wait_for() {
    for _ in {1..600}; do
        [[ -z $("$@" 2>/dev/null) ]] || return 0
        sleep 0.1
    done
    tail "$state"/*.log >&2
    echo "gave up waiting for: $*" >&2
    return 1
}

slurmctld
for node in north south; do
    mkdir "$state/$node"
    slurmd -N "$node"
    wait_for sinfo --noheader --nodes="$node" --states=idle --responding --format=%N
done

"$(dirname "$0")/../../clusters/slurm.sh" "$@" &
recipe=$!
wait_for squeue --noheader --states=running --format=%i
scancel "$(squeue --noheader --states=running --format=%i | sed -n 1p)"
wait "$recipe"
squeue --noheader --states=all --format='%T on %N' | sort -u
