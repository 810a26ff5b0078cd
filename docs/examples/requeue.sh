#!/usr/bin/env bash
# Usage: sbatch requeue.sh SCENE FOLDER [OPTION...]
# Runs a scene to its end, in as many turns in the queue as that takes.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append

mkdir -p "$2" # In an empty folder, --resume starts from the beginning.
time_left=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%L)

srun --cpus-per-task="$SLURM_CPUS_PER_TASK" krene run "$1" --out "$2" --resume --wall-time "$time_left" "${@:3}"
status=$?

if ((status == 3)); then
    exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
