package dev.ozz.core.crash;

import java.util.Optional;
import java.util.regex.Pattern;

/** The functions that appear in a report only because they noticed or passed on another's bug. */
final class HelperFunctions {
  private static final Pattern ALWAYS =
      anyOf(
          "ozz_.*|load_value.*|store_value.*",
          // Sanitizers, printing, traps and panics.
          ".*kasan.*|asan_.*|sanitizer_.*|ubsan_.*|check_region_inline|check_memory_region",
          "instrument_.*|poison_slab_object|check_slab_allocation|check_page_allocation",
          "print_(report|address_description|.*_bug)|v?printk.*|dump_stack.*|show_(stack|regs)",
          "v?panic|warn|warn_slowpath.*|warn_printk|report_bug|handle_bug|fortify_.*",
          "die|die_.*|oops_.*|do_trap|do_error_trap|handle_invalid_op|exc_.*|asm_.*",
          "page_fault_oops|kernelmode_fixup_or_oops|bad_area.*|do_(user|kern)_addr_fault",
          "might_(sleep|resched|fault|alloc)|schedule_bug|schedule_debug",
          // Allocators.
          "kv?free.*|kv?[mzc]alloc.*|kv?realloc.*|do_kmalloc.*|kmem_cache_.*|kmemdup.*|kstrn?dup.*",
          "slab_(free|alloc|pre_alloc|post_alloc).*|vfree|v[mz]alloc.*|(alloc|free)_pages.*",
          "bad_page|print_trailer|object_err|slab_(err|bug)|check_(bytes_and_report|object)",
          // Locks and lockdep.
          "(do_)?raw_(spin|read|write)_.*|spin_(un|try)?lock.*|(native_)?queued_.*_slowpath",
          "mutex_.*|rwsem_.*|(down|up)(_read.*|_write.*)?|osq_.*|debug_(spin|mutex|rwsem)_.*",
          "lock_(acquire|release|is_held.*)|lockdep_.*|register_lock_class|mark_lock.*",
          "check_(noncircular|prev_add|prevs_add|deadlock|irq_usage)|validate_chain|valid_state",
          "print_bad_irq_dependency|mark_usage|debug_check_no_locks_.*|spin_(bug|dump)",
          "check_(wait_context|preemption_disabled)|debug_smp_processor_id|look_up_lock_class|assign_lock_key|lockref_.*",
          // Atomics, bits and counts.
          "(arch_|raw_)?atomic(64|_long)?_.*|refcount_.*|kref_.*",
          "(test_and_)?(set|clear|change)_bit.*|test_bit|find_(first|next|last)_.*bit",
          // Strings, memory and user copies.
          "mem(cpy|set|move|cmp|chr|scan)(_orig|_erms)?|bcmp|sized_strscpy",
          "str(n?len|n?cmp|[nls]?cpy|[nl]?cat|r?chr|str|ncpy_from_user|nlen_user)",
          "v?sc?n?printf|string|copy_(to|from)_(user|iter).*|rep_(movs|stos)_alternative",
          "(get|put)_user_.*|usercopy_abort|check_(heap_object|object_size)",
          // Lists, trees, wake-ups and work queues.
          "h?list_(add|del|move|splice).*|rb_.*|xas?_.*|radix_tree_.*|idr_.*",
          "wake_up.*|try_to_wake_up|(add|remove)_wait_queue.*|prepare_to_wait.*|finish_wait",
          "complete(_all)?|queue_(delayed_)?work.*|(flush|cancel)_(delayed_)?work.*");

  private static final Pattern WAITING =
      anyOf(
          "(io_|preempt_)?schedule.*|context_switch|switch_to.*|wait_for_co.*|do_wait_for_common",
          "(sysvec|irq|irqentry|hrtimer|tick|nmi|rcu|watchdog)_.*|.*apic.*|update_process_times",
          "touch_.*watchdog.*|sched_show_task|dump_cpu_task|(print|check)_(other_)?cpu_stall",
          "panic_on_rcu_stall");

  private static final Pattern GRACE_PERIOD = anyOf("synchronize_(s?rcu|net).*");

  private HelperFunctions() {}

  static boolean contains(String function) {
    return ALWAYS.matcher(function).matches();
  }

  /** The scheduler and the timer tick, which stand on top of every task that is stuck. */
  static boolean waits(String function) {
    return WAITING.matcher(function).matches();
  }

  /** Waits that hang every task alike, so that one title stands for all their callers. */
  static Optional<String> sharedWait(String function) {
    if (function.startsWith("rtnl_lock")) {
      return Optional.of("rtnl_lock");
    }
    return Optional.of("synchronize_rcu").filter(name -> GRACE_PERIOD.matcher(function).matches());
  }

  private static Pattern anyOf(String... names) {
    return Pattern.compile("_*(?:" + String.join("|", names) + ")");
  }
}
