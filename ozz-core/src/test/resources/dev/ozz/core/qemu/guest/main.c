/* Runs the scenario that the command line names. The JUnit test judges it. */
#include "machine.h"

void points(void), handoff(void), suspension(void), levels(void), state(void), code(void),
	image(void), input(void), time(void), stuck(void), malformed(void), replay(void);

static const struct {
	const char *name;
	void (*run)(void);
} scenarios[] = {
	{ "points", points },	    { "handoff", handoff }, { "suspension", suspension },
	{ "levels", levels },	    { "state", state },	    { "code", code },
	{ "time", time },	    { "stuck", stuck },	    { "replay", replay },
	{ "malformed", malformed }, { "image", image },	    { "input", input },
};

static bool same(const char *left, const char *right)
{
	while (*left && *left == *right) {
		left++;
		right++;
	}
	return *left == *right;
}

void first_main(const uint32_t *start_info)
{
	const char *wanted = (const char *)start_info[6];

	set_up_first_cpu();
	for (size_t i = 0; i < sizeof(scenarios) / sizeof(scenarios[0]); i++) {
		if (same(scenarios[i].name, wanted)) {
			scenarios[i].run();
		}
	}
	report("end", 0);
	halt_forever();
}
