/* SPDX-License-Identifier: Apache-2.0 */
/* Writes to /proc and /sys. */
#ifndef EXECUTOR_SETTINGS_H
#define EXECUTOR_SETTINGS_H

/* Does nothing on a kernel that lacks the file. */
void set(const char *path, const char *value);

#endif
