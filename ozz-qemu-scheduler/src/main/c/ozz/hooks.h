/* SPDX-License-Identifier: GPL-2.0-only */
/* What QEMU's own files ask of the scheduler, by way of wiring.patch. */
#ifndef HW_OZZ_HOOKS_H
#define HW_OZZ_HOOKS_H

bool ozz_cpu_is_suspended(CPUState *cpu);

/* Whether the main loop will be awake when the first virtual timer expires. */
bool ozz_main_loop_wakes_in_time(void);

/* Whether ozz_turns_run() replaces the round-robin loop. */
bool ozz_turns_enabled(void);

/* Whether the running vCPU would get its turn straight back if it yielded. */
bool ozz_turns_uncontested(void);

/* The body of the one TCG thread. Called with the BQL held. */
G_NORETURN void ozz_turns_run(void);

#endif
