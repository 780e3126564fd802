# SPDX-License-Identifier: GPL-2.0
# The runtime watches the kernel, so nothing may watch the runtime.
KASAN_SANITIZE := n
KCOV_INSTRUMENT := n
UBSAN_SANITIZE := n
ccflags-y := -DOZZ_UNINSTRUMENTED
# Only for the project's own tests: a kernel that we have never seen may warn.
subdir-ccflags-y := $(if $(OZZ_WERROR),-Werror)
ccflags-remove-y := $(CC_FLAGS_FTRACE)

obj-y := arming.o awaiting.o callbacks.o calls.o channel.o clock.o control.o deferral.o \
	 dependencies.o emulator.o history.o hooks.o hypercall.o jobs.o late.o meeting.o \
	 migration.o never_reordered.o outputs.o pieces.o poison.o queued.o reads.o \
	 recording.o routines.o scheduler_guest.o scheduler_qemu.o shortcuts.o sleepers.o \
	 store_buffer.o trace.o turns.o watch.o writes.o
obj-y += selfcheck/
