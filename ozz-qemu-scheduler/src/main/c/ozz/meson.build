# SPDX-License-Identifier: GPL-2.0-only
specific_ss.add(files(
  'clock.c',
  'control.c',
  'cpu-state.c',
  'device-state.c',
  'device.c',
  'guest-memory.c',
  'hypercall.c',
  'kernel-text.c',
  'migration-state.c',
  'pages.c',
  'points.c',
  'snapshot.c',
  'suspend.c',
  'timers.c',
  'turns.c',
))
