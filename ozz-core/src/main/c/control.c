// SPDX-License-Identifier: Apache-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "control.h"

void fail(const char *what)
{
	char text[200];

	snprintf(text, sizeof(text), "%s: %s", what, strerror(errno));
	control(OZZ_CONTROL_FAIL, (ozz_word)text, 0, 0);
	_exit(1);
}
