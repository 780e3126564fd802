/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the runtime wrong on purpose, so that tests can show that they notice. */
#ifndef OZZ_RUNTIME_SABOTAGE_H
#define OZZ_RUNTIME_SABOTAGE_H

#include <linux/types.h>

enum ozz_sabotage {
	OZZ_IGNORE_WMB = 1,
	OZZ_IGNORE_WINDOW = 2,
	OZZ_IGNORE_DEPENDENCY = 4,
	/* A pending RMW lands on top of what the other thread wrote. */
	OZZ_IGNORE_ATOMICITY = 8,
	/* A pending unlock or release commits without the stores before it. */
	OZZ_IGNORE_RELEASE = 16,
	/* An unlock stays pending past the next lock. */
	OZZ_IGNORE_UNLOCK_LOCK = 32,
	OZZ_IGNORE_STORED_DEPENDENCY = 64,
	OZZ_IGNORE_RETURNED_DEPENDENCY = 128,
	/* A late read passes barriers and releases. */
	OZZ_IGNORE_BARRIERS_WHEN_LATE = 256,
};

extern unsigned int ozz_sabotage;

static inline bool ozz_sabotaged(enum ozz_sabotage fault)
{
	return unlikely(ozz_sabotage & fault);
}

#endif
