#!/bin/sh
# with_slurm.sh COMMAND...: runs the command beside a Slurm cluster of its own, with one node.
#
# The cluster has its own network, so no other can be reached, and its own process ids, so the
# kernel ends its daemons and jobs when the command ends, in whatever way.
set -eu
PATH=$PATH:/usr/sbin:/sbin

if [ "$$" -ne 1 ]; then
  # unshare ignores SIGINT and SIGTERM, so this shell stays, to die of them and take it along.
  setpriv --pdeathsig KILL unshare --net --uts --pid --mount-proc --kill-child sh "$0" "$@"
  exit
fi

# These mounts are private too.
mount -t tmpfs slurm /run
state=/run/slurm
mkdir "$state" "$state/controller" "$state/node"

hostname localhost
ip link set lo up
# Slurm resolves names with AI_ADDRCONFIG, for which 127.0.0.1 does not count as an address.
ip address add 127.0.0.2/8 dev lo

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName=node1 NodeHostname=localhost CPUs=2
PartitionName=main Nodes=node1 Default=YES
PartitionName=closed Nodes=node1 State=DOWN
END
slurmctld -D >"$state/slurmctld.log" 2>&1 &
slurmd -D -N node1 >"$state/slurmd.log" 2>&1 &

deadline=$(($(date +%s) + 60))
until [ "$(sinfo --noheader --partition=main --format=%T)" = idle ]; do
  if [ "$(date +%s)" -gt "$deadline" ]; then
    echo "the cluster did not come up" >&2
    cat "$state"/*.log >&2
    exit 1
  fi
  sleep 0.1
done

# Not with exec: as process 1, this shell reaps the orphans.
"$@"
