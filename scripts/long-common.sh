# shellcheck shell=bash
# What the campaign parts of scripts/long share. They run from the project's root.
# OZZ_KEEP_SCRATCH=1 keeps their files in $TMPDIR, for a look after a failure.
set -euo pipefail

scratch=$(mktemp -d)
[[ -n ${OZZ_KEEP_SCRATCH:-} ]] || trap 'rm -rf "$scratch"' EXIT
touch "$scratch/saved"

readonly figure1=kernel/watch_queue.c:post_one_notification
readonly program=ozz-cli/src/test/resources/programs/key-notification.syz
readonly patches=ozz-cli/src/test/resources/patches
export figure1 program patches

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

# The unmodified kernel has bugs. Any other reordering needs a reader, and may be a false report.
expect_only_known() {
	expect "$1" 'all("{file}:{function}".format(**f["barrier"]) in open("docs/bugs/known.txt").read().split() for f in found)'
}

# Sets `descriptions` to syzkaller's, or skips the part.
need_syzkaller() {
	descriptions=${OZZ_SYZKALLER:-../shared/syzkaller}/sys/linux
	[[ -d $descriptions ]] || skip "set OZZ_SYZKALLER to a syzkaller checkout"
}

fail() {
	echo "FAILED: $*"
	exit 1
}

skip() {
	echo "SKIPPED: $*"
	exit 0
}

# Runs a command until it succeeds, for ten minutes at most.
await() {
	local limit=$((SECONDS + 600))
	until "$@"; do
		((SECONDS < limit)) || fail "still waiting for: $*"
		sleep 1
	done
}

# Skips the part unless it runs as root, and installs these Debian packages.
need_root_and() {
	((EUID == 0)) || skip "this part needs root"
	if ! dpkg -s "$@" &>/dev/null; then
		apt-get -q update || true
		DEBIAN_FRONTEND=noninteractive apt-get -q install -y --no-install-recommends "$@"
	fi
}

debian_mirror() {
	# shellcheck disable=SC2016 # apt expands it.
	apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# Makes a bare Debian in a folder: Debian 12, or the suite that follows. It gets this machine's
# mirror and its own certificates.
bootstrap() {
	local mirror
	mirror=$(debian_mirror)
	debootstrap "${2:-bookworm}" "$1" "$mirror" >/dev/null
	[[ ! -d /usr/local/share/ca-certificates ]] ||
		cp -R /usr/local/share/ca-certificates "$1/usr/local/share"
}

programs_saved() { find "$1/corpus" -name '*.syz' | wc -l; }
saved_more_than() { (($(programs_saved "$2") > $1)); }

# Adds the programs and the findings' evidence in a work directory to those that must stay.
note_saved() {
	{ find "$1"/corpus/*.syz "$1"/findings/*/{program.*,console.log} -print0 2>/dev/null || true; } |
		xargs -0r sha256sum | sort -u - "$scratch/saved" -o "$scratch/saved"
}

expect_saved() {
	[[ ! -s $scratch/saved ]] || sha256sum --check --quiet "$scratch/saved" || fail "files were lost"
}

# Given a work directory and its `ozz fuzz` command: that loads every program, and runs on.
expect_resumes() {
	local work=$1 saved
	shift
	saved=$(programs_saved "$work")
	"$@" --time 20s --json >"$scratch/last" 2>"$scratch/log"
	grep "Saved corpus: $saved loaded, .*; 0 skipped" "$scratch/log" || fail "$(<"$scratch/log")"
	expect "$scratch/last" 'r["programs"] > 0'
	expect_saved
	[[ ! -e $work/corrupt ]] || fail "files were damaged: $(ls "$work/corrupt")"
	./ozz report --workdir "$work" --json >"$scratch/report"
	expect_figure1 "$scratch/report"
	expect "$scratch/report" 'len(found) == len(r["findings"])'
}

# Sets `work` to a folder that outlives the part, for findings that need a reader.
keep_work_in() {
	work=${OZZ_KEEP:-target/$1}
	[[ ! -e $work ]] || fail "$work holds an earlier run. Move it, or set OZZ_KEEP"
}

# Prints the functions that a case of docs/benchmark may name, its program, and then the flags that
# bring its bug back.
describe_case() {
	python3 - "$1" <<'PYTHON'
import json, sys
case = next(c for c in json.load(open("docs/benchmark/cases.json")) if c["name"] == sys.argv[1])
print(case["expect"]["functions"])
print("docs/benchmark/" + case["program"])
print("--preset=" + case.get("preset", "smoke"))
for key, values in case.get("bug", {}).items():
    folder = "" if key == "drop_barrier" else "docs/benchmark/"
    for value in values:
        print(f"--{key.replace('_', '-')}={folder}{value}")
PYTHON
}

# Sets `linux` to a folder with these paths of Debian's kernel source.
unpack_linux() {
	local archive=/usr/src/linux-source-6.12.tar.xz
	[[ -f $archive ]] || skip "this part needs Debian's linux-source-6.12"
	linux=$scratch/linux
	mkdir "$linux"
	tar -xf $archive -C "$linux" --strip-components=1 "${@/#/linux-source-6.12/}"
}
