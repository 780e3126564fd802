#!/usr/bin/env bash
# A Slurm job array whose tasks share one campaign. Arguments go to `ozz fuzz`:
#
#   sbatch --array=1-8 --time=2-0 scripts/fuzz.sbatch --workdir /shared/work --preset full
#
# Every node must see the work directory, the cache, and ozz: on the PATH, or as $OZZ.
#
#SBATCH --job-name=ozz
#SBATCH --array=1-2
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=3G
#SBATCH --output=ozz-%A-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
set -euo pipefail

ozz=${OZZ:-ozz}
if ! command -v "$ozz" >/dev/null; then
	echo "Cannot find $ozz on $HOSTNAME. Put ozz on the PATH, or set OZZ to its launcher." >&2
	exit 3
fi
if [[ " $* " == *" --seed"[\ =]* ]]; then
	echo "With one --seed, all tasks would make the same programs. Leave it out." >&2
	exit 2
fi
# Without cgroups or affinity, a task sees all the cores of its node.
[[ " $* " == *" --vms"[\ =]* ]] || set -- --vms "${SLURM_CPUS_PER_TASK:-1}" "$@"

OZZ_NO_INSTALL=1 exec "$ozz" fuzz "$@"
