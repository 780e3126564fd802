// SPDX-License-Identifier: Apache-2.0
/*
 * The leader makes call after call on CPU 0. If one blocks, the thread that
 * stands by leads on. For a pair, the leader is thread 0, and starts thread 1
 * on CPU 1 only then, so that it inherits what the earlier calls set up.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "call.h"
#include "control.h"
#include "script.h"

#define MOST_THREADS 32
#define STACK_BYTES (64 << 10)
/* Started before the snapshot, since starting one takes as long as several whole jobs. */
#define SPARE_THREADS 6
/* What most jobs stay within. */
#define HOT_THREADS (SPARE_THREADS + 3)
#define HOT_SCRIPT_BYTES (64 << 10)

static _Alignas(4096) union {
	struct ozz_script script;
	ozz_word words[OZZ_MAX_PROGRAM_BYTES / sizeof(ozz_word)];
} job;
static const ozz_word *order;
static const struct ozz_program *program;
static long job_flags;

/* The place in the order of the next call to start. */
static ozz_word position;
/* Whether some thread is still in a call that the script has left behind. */
static bool stragglers;
static bool reported;

static sem_t partner_turn, spare_turn;
static int spares;

/* Static stacks save each thread a mapping. */
static _Alignas(4096) char stacks[MOST_THREADS][STACK_BYTES];

static const struct ozz_call *call_at(ozz_word place)
{
	const ozz_word *offsets = (const ozz_word *)(program + 1);

	return (const void *)((const ozz_word *)program + offsets[order[place]]);
}

static bool make_call_at(ozz_word place, enum ozz_role role)
{
	return make_call(call_at(place), order[place], role);
}

static _Noreturn void rest(void)
{
	for (;;)
		pause();
}

/* A job that runs out of stacks ends. */
static void start_thread(void *(*body)(void *), ozz_word argument, int cpu)
{
	static int used;
	pthread_attr_t attributes;
	pthread_t thread;
	cpu_set_t cpus;

	if (used == MOST_THREADS)
		_exit(0);
	pthread_attr_init(&attributes);
	pthread_attr_setstack(&attributes, stacks[used++], STACK_BYTES);
	if (cpu) {
		CPU_ZERO(&cpus);
		CPU_SET(cpu, &cpus);
		pthread_attr_setaffinity_np(&attributes, sizeof(cpus), &cpus);
	}
	if (pthread_create(&thread, &attributes, body, (void *)argument))
		_exit(0);
	pthread_attr_destroy(&attributes);
}

static void *be_async(void *place)
{
	make_call_at((ozz_word)place, OZZ_ROLE_ASYNC);
	rest();
}

static void *be_partner(void *unused)
{
	(void)unused;
	for (;;) {
		make_call_at(job.script.pair + 1, OZZ_ROLE_THREAD_1);
		while (sem_wait(&partner_turn))
			;
	}
}

static void start_partner(void)
{
	static bool started;

	if (started)
		sem_post(&partner_turn);
	else
		start_thread(be_partner, 0, 1);
	started = true;
}

/* Returns whether this thread still leads. */
static bool step(void)
{
	ozz_word place = position++;

	write_arguments(call_at(place));
	if (place == job.script.pair && job.script.pair_calls == OZZ_THREADS) {
		write_arguments(call_at(position++));
		start_partner();
	}
	if (place == job.script.pair)
		return make_call_at(place, OZZ_ROLE_THREAD_0);
	if (!call_at(place)->async)
		return make_call_at(place, OZZ_ROLE_ALONE);
	stragglers = true;
	start_thread(be_async, place, 0);
	sched_yield();
	return true;
}

static void begin_job(void)
{
	const ozz_word *assumed;

	job_flags = control(OZZ_CONTROL_NEXT_JOB, (ozz_word)&job, 0, 0);
	order = (const ozz_word *)(&job.script + 1);
	assumed = order + job.script.calls;
	program = (const void *)(assumed + 2 * job.script.assumed);
	position = 0;
	reported = false;
	memset(slots, 0, program->slots * sizeof(*slots));
	for (ozz_word i = 0; i < job.script.assumed; i++)
		slots[assumed[2 * i]] = (struct ozz_slot){ true, assumed[2 * i + 1] };
}

static void report_if_due(void)
{
	if (reported || position < job.script.reported)
		return;
	reported = true;
	control(OZZ_CONTROL_END_SCRIPT, (ozz_word)slots, program->calls, program->slots);
}

static void end_job(void)
{
	if (control(OZZ_CONTROL_END_JOB, 0, 0, 0) || stragglers ||
	    !(job_flags & OZZ_JOB_KEEP_PROCESS))
		_exit(0);
}

static _Noreturn void lead(void)
{
	for (;;) {
		for (report_if_due(); position < job.script.calls; report_if_due()) {
			if (!step())
				rest();
		}
		end_job();
		begin_job();
	}
}

static void *stand_by(void *unused)
{
	(void)unused;
	if (control(OZZ_CONTROL_STAND_BY, 0, 0, 0))
		rest();
	stragglers = true;
	if (position < job.script.calls && spares-- > 0)
		sem_post(&spare_turn);
	else if (position < job.script.calls)
		start_thread(stand_by, 0, 0);
	lead();
}

static void *be_spare(void *unused)
{
	while (sem_wait(&spare_turn))
		;
	return stand_by(unused);
}

/* The sandbox has faulted every page in, and each would slow a program's fork or exit. */
static void release_cold_pages(void)
{
	madvise((char *)&job + HOT_SCRIPT_BYTES, sizeof(job) - HOT_SCRIPT_BYTES, MADV_DONTNEED);
	madvise(stacks[HOT_THREADS], (MOST_THREADS - HOT_THREADS) * STACK_BYTES, MADV_DONTNEED);
}

void run_jobs(bool snapshots)
{
	if (snapshots)
		release_cold_pages();
	sem_init(&partner_turn, 0, 0);
	sem_init(&spare_turn, 0, 0);
	start_thread(stand_by, 0, 0);
	for (; snapshots && spares < SPARE_THREADS; spares++)
		start_thread(be_spare, 0, 0);
	begin_job();
	lead();
}
