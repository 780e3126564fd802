# shellcheck shell=bash
# What the campaign parts of scripts/long share. They run from the project's root.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

readonly figure1=kernel/watch_queue.c:post_one_notification
readonly program=ozz-cli/src/test/resources/programs/key-notification.syz
export figure1 program

# Prints a Python expression over `r`, the JSON in a file, and `found`, its reorderings.
show() {
	python3 - "$@" <<'PYTHON'
import json, sys
r = json.load(open(sys.argv[1]))
found = [f for f in r.get("findings", []) if f["verdict"] == "reordering"]
print(eval(sys.argv[2]))
PYTHON
}

expect() {
	[[ $(show "$@") == True ]] || { echo "FAILED: $2" && cat "$1" && exit 1; }
}

expect_figure1() {
	expect "$1" 'any(f["barrier"]["function"] == "post_one_notification" for f in found)'
}

# Sets `descriptions` to syzkaller's, or skips the part.
need_syzkaller() {
	descriptions=${OZZ_SYZKALLER:-../shared/syzkaller}/sys/linux
	[[ -d $descriptions ]] || { echo "SKIPPED: set OZZ_SYZKALLER to a syzkaller checkout" && exit 0; }
}
