#define CALLS (int)(sizeof(calls) / sizeof(*calls))
#define PATIENCE_MS 100
#define MOST_OUTCOMES 32

static long round_number;
static int arrived;

static void *make(void *argument)
{
	struct call *call = argument;

	call->value = call->make();
	call->error = call->value == -1 ? errno : 0;
	__sync_synchronize();
	call->returned = true;
	return NULL;
}

/* The two racing calls start together. Then one of them dawdles, by another amount each round. */
static void *race(void *argument)
{
	bool first = ((struct call *)argument)->how == RACES;

	__atomic_add_fetch(&arrived, 1, __ATOMIC_RELAXED);
	for (int spins = 1; __atomic_load_n(&arrived, __ATOMIC_RELAXED) < 2; spins++) {
		if (spins % 100000 == 0)
			sched_yield();
	}
	if (first == (round_number % 2 == 1)) {
		for (volatile long left = rand() % (16 << round_number / 2 % 12); left; left--)
			;
	}
	return make(argument);
}

static void start(void *(*body)(void *), struct call *call)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, body, call))
		_exit(1);
}

static void await(const struct call *call, int milliseconds)
{
	for (int waited = 0; !call->returned && waited < milliseconds; waited += waited / 2 + 1)
		usleep(waited ? 1000 * (waited / 2 + 1) : 200);
}

static void run_round(char *outcome)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	alarm(10);
	srand(round_number);
	for (struct call *call = calls; call < calls + CALLS; call++) {
		call->prepare();
		if (call->how == IN_TURN) {
			make(call);
		} else if (call->how == BLOCKS) {
			start(make, call);
			await(call, 5);
		} else {
			call[1].prepare();
			/* The thread that comes last tends to go first. */
			start(race, call + 1 - round_number % 2);
			start(race, call + round_number % 2);
			await(call, PATIENCE_MS);
			await(++call, PATIENCE_MS);
		}
	}
	/* For the work that the calls have deferred. */
	usleep(DEFERRED_MICROSECONDS);
	if (WATCHED >= 0) {
		const struct call *call = calls + (WATCHED >= 0 ? WATCHED : 0);

		await(call, PATIENCE_MS);
		if (!call->returned) {
			strcpy(outcome, "does not return");
			return;
		}
		outcome += sprintf(outcome, "returns %ld, errno %d ", call->value, call->error);
		for (int i = 0; i < OUTPUT_BYTES; i++)
			outcome += sprintf(outcome, "%02x", (unsigned char)data[OUTPUT_OFFSET + i]);
	}
}

/* Each round is a process of its own, so that it starts with no open file. */
int main(int count, char **arguments)
{
	long rounds = count > 1 ? atol(arguments[1]) : -1;
	char(*seen)[256] = mmap(NULL, (MOST_OUTCOMES + 1) * sizeof(*seen), PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int known = 0;

	set_up();
	for (; round_number != rounds; round_number++) {
		int same = 0;

		seen[known][0] = 0;
		if (!fork()) {
			begin_round();
			run_round(seen[known]);
			_exit(0);
		}
		wait(NULL);
		while (strcmp(seen[same], seen[known]))
			same++;
		if (seen[known][0] && same == known && known < MOST_OUTCOMES) {
			printf("round %ld: the call %s\n", round_number, seen[known++]);
			fflush(stdout);
		}
	}
	return 0;
}
