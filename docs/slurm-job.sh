#!/bin/bash
# A run that outlasts the time limit: it saves, requeues itself, and carries on.
#
#     sbatch slurm-job.sh PATTERN GENERATION NAME [FLAGS...]
#
# The checkpoint is NAME.mc, and the final report goes to NAME.json.
#SBATCH --time=04:00:00
#SBATCH --cpus-per-task=16
#SBATCH --mem=64G
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@300
set -u
pattern=$1 target=$2 name=$3
shift 3

# USR1 is Slurm's warning, five minutes before the limit. TERM is scancel or preemption, and
# after preemption Slurm does the requeueing.
child='' requeue=false stopping=false
stop() {
    stopping=true
    [ -n "$child" ] && kill -TERM "$child" 2>/dev/null
}
trap 'requeue=true; stop' USR1
trap stop TERM

# In the background, because bash runs no trap while it waits for a foreground command.
hashlife run "$pattern" --to "$target" --checkpoint "$name.mc" --json "$@" >"$name.json" &
child=$!
$stopping && stop

# A trap cuts `wait` short, so first wait until the child is gone, then ask for its status.
while kill -0 "$child" 2>/dev/null; do wait "$child"; done
wait "$child"
status=$?

if $requeue && [ "$status" -eq 143 ]; then
    exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
