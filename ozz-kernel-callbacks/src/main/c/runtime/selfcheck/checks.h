/* SPDX-License-Identifier: GPL-2.0 */
/*
 * CHECK(name, profile, code): the profile that the code must leave. It lists
 * barriers and accesses to the probe as kind:order. "..." is any events, and
 * "fence" is one that a hook adds. Included once for each use of the list.
 */

#define BARRIER(name, order) CHECK(name, "barrier:" order, name())

#define ORDERINGS(name, ...)                                                    \
	CHECK(name, "rmw:full", (void)name(__VA_ARGS__))                        \
	CHECK(name##_relaxed, "rmw:once", (void)name##_relaxed(__VA_ARGS__))    \
	CHECK(name##_acquire, "rmw:acquire", (void)name##_acquire(__VA_ARGS__)) \
	CHECK(name##_release, "rmw:release", (void)name##_release(__VA_ARGS__))

#define NO_RESULT(name, ...) CHECK(name, "rmw:no_result", name(__VA_ARGS__))

/* A constant bit and a variable one are different instructions. */
#define BIT_OPERATION(name, profile) \
	CHECK(name, profile " " profile, (void)name(1, &probe.word); (void)name(bit, &probe.word))

#define ATOMICS(type, v, zero)                                                     \
	CHECK(type##_read, "load:once", (void)type##_read(v))                      \
	CHECK(type##_set, "store:once", type##_set(v, 1))                          \
	CHECK(type##_read_acquire, "load:acquire", (void)type##_read_acquire(v))   \
	CHECK(type##_set_release, "store:release", type##_set_release(v, 1))       \
	NO_RESULT(type##_inc, v)                                                   \
	NO_RESULT(type##_dec, v)                                                   \
	NO_RESULT(type##_add, 2, v)                                                \
	NO_RESULT(type##_sub, 2, v)                                                \
	NO_RESULT(type##_and, 2, v)                                                \
	NO_RESULT(type##_andnot, 2, v)                                             \
	NO_RESULT(type##_or, 2, v)                                                 \
	NO_RESULT(type##_xor, 2, v)                                                \
	ORDERINGS(type##_add_return, 2, v)                                         \
	ORDERINGS(type##_dec_return, v)                                            \
	ORDERINGS(type##_fetch_sub, 2, v)                                          \
	ORDERINGS(type##_xchg, v, 1)                                               \
	ORDERINGS(type##_cmpxchg, v, 0, 1)                                         \
	ORDERINGS(type##_try_cmpxchg, v, &(zero){ 0 }, 1)                          \
	CHECK(type##_fetch_or, "... rmw:full", (void)type##_fetch_or(2, v))        \
	CHECK(type##_add_unless, "... rmw:full", (void)type##_add_unless(v, 1, 7)) \
	CHECK(type##_dec_and_test, "rmw:full", (void)type##_dec_and_test(v))

#define LOCKED "... rmw:(acquire|full) ... store:once ... (store|rmw):(release|full) ..."
#define LOCK(name, unlock, lock) CHECK(name, LOCKED, name(lock); touch(); unlock(lock))

/* Nothing inside is traced, and tracing resumes afterwards. */
#define FENCE(name, ...) \
	CHECK(name, "store:once fence store:once", touch(); name(__VA_ARGS__); touch())

/* clang-format off */
CHECK(plain_store, "store:plain", probe.word = 1)
CHECK(plain_load, "load:plain", sink = probe.word)
CHECK(WRITE_ONCE, "store:once", touch())
CHECK(READ_ONCE, "load:once", (void)READ_ONCE(probe.word))
CHECK(memset, "store:plain", memset(&probe.word, 0, bit))
CHECK(memcpy, "store:plain load:plain", memcpy(&probe.word, &probe.pointer, bit))
CHECK(barrier, "store:once store:once", touch(); barrier(); touch())
CHECK(cpu_relax, "spin:plain", cpu_relax())
CHECK(locked_instruction, "barrier:full", asm volatile("lock; orl $0,(%%rsp)" ::: "memory", "cc"))

BARRIER(smp_mb, "full")
BARRIER(mb, "full")
BARRIER(dma_mb, "full")
BARRIER(virt_mb, "full")
BARRIER(smp_wmb, "wmb")
BARRIER(wmb, "wmb")
BARRIER(dma_wmb, "wmb")
BARRIER(virt_wmb, "wmb")
BARRIER(smp_rmb, "rmb")
BARRIER(rmb, "rmb")
BARRIER(dma_rmb, "rmb")
BARRIER(virt_rmb, "rmb")
BARRIER(smp_acquire__after_ctrl_dep, "rmb")
BARRIER(smp_mb__before_atomic, "before_atomic")
BARRIER(smp_mb__after_atomic, "after_atomic")
BARRIER(smp_mb__after_spinlock, "full")
BARRIER(smp_mb__after_unlock_lock, "full")

CHECK(smp_store_release, "store:release", smp_store_release(&probe.word, 1))
CHECK(virt_store_release, "store:release", virt_store_release(&probe.word, 1))
CHECK(smp_load_acquire, "load:acquire", (void)smp_load_acquire(&probe.word))
CHECK(virt_load_acquire, "load:acquire", (void)virt_load_acquire(&probe.word))
CHECK(smp_cond_load_relaxed, "load:once", (void)smp_cond_load_relaxed(&probe.word, !VAL))
CHECK(smp_cond_load_acquire, "load:once barrier:rmb", (void)smp_cond_load_acquire(&probe.word, !VAL))
CHECK(smp_store_mb, "store:once barrier:full", smp_store_mb(probe.word, 1))
CHECK(virt_store_mb, "store:once barrier:full", virt_store_mb(probe.word, 1))
CHECK(set_current_state, "barrier:full", set_current_state(TASK_RUNNING))

CHECK(address_dependency, "load:once/head load:once", (void)READ_ONCE(*READ_ONCE(probe.pointer)))
CHECK(rcu_dereference, "load:once/head load:once",
      (void)READ_ONCE(*rcu_dereference_check(probe.pointer, 1)))
CHECK(rcu_assign_pointer, "store:release store:once",
      rcu_assign_pointer(probe.pointer, &probe.word); rcu_assign_pointer(probe.pointer, NULL))

ORDERINGS(xchg, &probe.word, 1)
ORDERINGS(cmpxchg, &probe.word, 0, 1)
ORDERINGS(cmpxchg64, &probe.word, 0, 1)
ORDERINGS(try_cmpxchg, &probe.word, &(unsigned long){ 0 }, 1)
CHECK(failed_cmpxchg, "load:once", (void)cmpxchg(&probe.word, 1, 2))
CHECK(failed_try_cmpxchg, "load:once", (void)atomic_try_cmpxchg(&probe.atomic, &(int){ 1 }, 2))
ATOMICS(atomic, &probe.atomic, int)
ATOMICS(atomic64, &probe.atomic64, s64)
ATOMICS(atomic_long, &probe.atomic_long, long)

BIT_OPERATION(set_bit, "rmw:no_result")
BIT_OPERATION(clear_bit, "rmw:no_result")
BIT_OPERATION(change_bit, "rmw:no_result")
BIT_OPERATION(test_and_set_bit, "rmw:full")
BIT_OPERATION(test_and_clear_bit, "rmw:full")
BIT_OPERATION(test_and_change_bit, "rmw:full")
BIT_OPERATION(test_and_set_bit_lock, "rmw:acquire")
BIT_OPERATION(clear_bit_unlock, "rmw:release")
BIT_OPERATION(__clear_bit_unlock, "(store|rmw):release")
BIT_OPERATION(test_bit, "load:once")
BIT_OPERATION(test_bit_acquire, "load:acquire")

CHECK(refcount_inc, "rmw:once", refcount_inc(&probe.two))
CHECK(refcount_inc_not_zero, "... rmw:once", sink = refcount_inc_not_zero(&probe.two))
CHECK(refcount_dec, "rmw:release", refcount_dec(&probe.two))
CHECK(refcount_dec_and_test, "rmw:release barrier:rmb", sink = refcount_dec_and_test(&probe.one))

LOCK(spin_lock, spin_unlock, &probe.spinlock)
LOCK(read_lock, read_unlock, &probe.rwlock)
LOCK(write_lock, write_unlock, &probe.rwlock)
LOCK(mutex_lock, mutex_unlock, &probe.mutex)
LOCK(down_read, up_read, &probe.rwsem)
LOCK(down_write, up_write, &probe.rwsem)
CHECK(write_seqcount_begin, "... barrier:wmb store:once barrier:wmb ...",
      raw_write_seqcount_begin(&probe.seqcount); touch(); raw_write_seqcount_end(&probe.seqcount))
CHECK(read_seqcount_begin, "... (load:acquire|barrier:rmb)", (void)read_seqcount_begin(&probe.seqcount))
CHECK(read_seqcount_retry, "barrier:rmb load:once", sink = read_seqcount_retry(&probe.seqcount, 0))
CHECK(try_to_wake_up, "... barrier:full ...", wake_up_process(ozz_test.threads[1].task))

CHECK(rcu_read_lock, "... store:once ...",
      rcu_read_lock(); touch(); passed = preempt_count() || rcu_preempt_depth(); rcu_read_unlock())
CHECK(smp_mb__after_srcu_read_unlock, "... store:once ... barrier:full ...",
      int index = srcu_read_lock(&domain); touch(); srcu_read_unlock(&domain, index);
      smp_mb__after_srcu_read_unlock())

/* The hooks of hooks.def. */
FENCE(schedule)
FENCE(synchronize_rcu)
FENCE(synchronize_rcu_expedited)
FENCE(synchronize_srcu, &domain)
FENCE(synchronize_srcu_expedited, &domain)
CHECK(srcu_read_lock, "...", passed = counts_srcu_readers())
CHECK(irq_enter_rcu, "... store:once", passed = pauses_in_interrupts(); touch())
CHECK(detach_timer, "...", passed = follows_timer())
CHECK(schedule_timeout, "...", passed = times_out(false))
CHECK(schedule_hrtimeout, "...", passed = times_out(true))
CHECK(msleep, "...", msleep(1); usleep_range(1, 2); passed = !ozz_has_timed_out())
CHECK(call_rcu, "...", passed = !HOOKS_CALL_RCU || follows_callback())
CHECK(process_one_work, "...", FOLLOWS(OZZ_THREAD_WORK, schedule_work(&deferred_work)))
CHECK(call_timer_fn, "...", FOLLOWS(OZZ_THREAD_TIMER, mod_timer(&deferred_timer, jiffies)))
CHECK(rcu_do_batch, "...", if (HOOKS_CALL_RCU) FOLLOWS(OZZ_THREAD_RCU, call_rcu(&deferred_head, in_callback)))
CHECK(tasklet_action_common, "...", FOLLOWS(OZZ_THREAD_SOFTIRQ, tasklet_schedule(&deferred_tasklet)))
CHECK(task_work_run, "...",
      FOLLOWS(OZZ_THREAD_TASK_WORK, init_task_work(&deferred_head, in_callback);
	      (void)task_work_add(current, &deferred_head, TWA_NONE); task_work_run()))
CHECK(irq_work_single, "...", FOLLOWS(OZZ_THREAD_IRQ, irq_work_queue(&deferred_irq_work)))
CHECK(kthread, "...", FOLLOWS(OZZ_THREAD_KTHREAD, kthread_run(in_kthread, NULL, "ozz-check")))
CHECK(__kasan_slab_alloc, "...", passed = is_poisoned(kmalloc(OBJECT_BYTES, GFP_KERNEL)))
CHECK(__kasan_unpoison_pages, "...",
      passed = !ozz_poisons_pages() || is_poisoned((void *)__get_free_page(GFP_KERNEL)))
CHECK(__kasan_slab_free, "...", FORGETS(last_word(object), kfree(object)))
CHECK(__kasan_poison_pages, "...", FORGETS(last_word(page), free_page((unsigned long)page)))
CHECK(remove_vm_area, "...", FORGETS(last_word(mapping), vfree(mapping)))
CHECK(kasan_save_stack, "...", passed = !kasan_save_stack(GFP_NOWAIT, 1))
/* clang-format on */

#undef CHECK
