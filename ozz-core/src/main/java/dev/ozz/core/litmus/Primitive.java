package dev.ozz.core.litmus;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A function that tests may call, and the kernel's own primitive that stands for it. Every variable
 * is a long, so that it can hold an address; {@code atomic_t} becomes {@code atomic_long_t}.
 *
 * @param template C with a format specifier for each argument
 */
record Primitive(String template, boolean returns, List<Argument> arguments) {
  /** How an argument is written. */
  enum Argument {
    /** {@code *x}; the template gets the pointer. */
    PLACE,
    POINTER,
    ATOMIC,
    VALUE,
    BIT,
    LOCK,
    DOMAIN
  }

  private static final List<String> ORDERINGS = List.of("", "_relaxed", "_acquire", "_release");
  private static final Map<String, Primitive> ALL = new HashMap<>();

  static {
    addAccesses();
    addAtomics();
    addBitOperations();
    addLocksAndRcu();
  }

  static Set<String> names() {
    return Set.copyOf(ALL.keySet());
  }

  static Optional<Primitive> named(String name) {
    return Optional.ofNullable(ALL.get(name));
  }

  private static void addAccesses() {
    for (String barrier :
        List.of(
            "barrier",
            "smp_mb",
            "smp_rmb",
            "smp_wmb",
            "smp_mb__before_atomic",
            "smp_mb__after_atomic",
            "smp_mb__after_spinlock",
            "smp_mb__after_unlock_lock",
            "smp_mb__after_srcu_read_unlock",
            "smp_acquire__after_ctrl_dep")) {
      add(barrier, barrier, false);
    }
    define("READ_ONCE", "READ_ONCE(*%s)", true, Argument.PLACE);
    define("WRITE_ONCE", "WRITE_ONCE(*%s, %s)", false, Argument.PLACE, Argument.VALUE);
    define("smp_store_mb", "smp_store_mb(*%s, %s)", false, Argument.PLACE, Argument.VALUE);
    add("smp_load_acquire", "smp_load_acquire", true, Argument.POINTER);
    add("smp_store_release", "smp_store_release", false, Argument.POINTER, Argument.VALUE);
    for (String ordering : ORDERINGS) {
      String swap = "xchg" + ordering;
      add(swap, swap, true, Argument.POINTER, Argument.VALUE);
      add("cmp" + swap, "cmp" + swap, true, Argument.POINTER, Argument.VALUE, Argument.VALUE);
    }
  }

  private static void addAtomics() {
    Argument atomic = Argument.ATOMIC;
    Argument value = Argument.VALUE;
    addAtomic("read", true, atomic);
    addAtomic("read_acquire", true, atomic);
    addAtomic("set", false, atomic, value);
    addAtomic("set_release", false, atomic, value);
    addAtomic("sub_and_test", true, value, atomic);
    addAtomic("add_unless", true, atomic, value, value);
    addAtomic("fetch_add_unless", true, atomic, value, value);
    for (String name : List.of("inc_and_test", "dec_and_test", "inc_not_zero")) {
      addAtomic(name, true, atomic);
    }
    for (String name : List.of("inc", "dec", "add", "sub", "and", "andnot", "or", "xor")) {
      Argument[] arguments =
          name.matches("inc|dec") ? new Argument[] {atomic} : new Argument[] {value, atomic};
      addAtomic(name, false, arguments);
      for (String ordering : ORDERINGS) {
        addAtomic("fetch_" + name + ordering, true, arguments);
        if (name.matches("inc|dec|add|sub")) {
          addAtomic(name + "_return" + ordering, true, arguments);
        }
      }
    }
    for (String ordering : ORDERINGS) {
      addAtomic("xchg" + ordering, true, atomic, value);
      addAtomic("cmpxchg" + ordering, true, atomic, value, value);
      addAtomic("add_negative" + ordering, true, value, atomic);
    }
  }

  private static void addBitOperations() {
    for (String name :
        List.of(
            "set_bit",
            "clear_bit",
            "change_bit",
            "clear_bit_unlock",
            "test_bit",
            "test_bit_acquire",
            "test_and_set_bit",
            "test_and_set_bit_lock",
            "test_and_clear_bit",
            "test_and_change_bit")) {
      add(name, name, name.startsWith("test"), Argument.BIT, Argument.POINTER);
    }
  }

  private static void addLocksAndRcu() {
    for (String name : List.of("spin_lock", "spin_unlock", "spin_trylock", "spin_is_locked")) {
      boolean returns = name.matches("spin_(trylock|is_locked)");
      define(name, "litmus_" + name + "(self, %s)", returns, Argument.LOCK);
    }
    define("rcu_read_lock", "litmus_rcu_read_lock(self)", false);
    define("rcu_read_unlock", "litmus_rcu_read_unlock(self)", false);
    define("rcu_dereference", "rcu_dereference_check(*(long **)%s, 1)", true, Argument.PLACE);
    // The kernel drops the release for a constant NULL, and the LKMM does not.
    define(
        "rcu_assign_pointer",
        "rcu_assign_pointer(*(long **)%s, (long *)litmus_blur(%s))",
        false,
        Argument.PLACE,
        Argument.VALUE);
    define("srcu_read_lock", "litmus_srcu_read_lock(self, %s)", true, Argument.DOMAIN);
    define(
        "srcu_read_unlock",
        "litmus_srcu_read_unlock(self, %s, %s)",
        false,
        Argument.DOMAIN,
        Argument.VALUE);
    for (String speed : List.of("", "_expedited")) {
      String rcu = "synchronize_rcu" + speed;
      String srcu = "synchronize_srcu" + speed;
      define(rcu, "litmus_grace(self, LITMUS_NO_DOMAIN, " + rcu + "())", false);
      define(
          srcu,
          "litmus_grace(self, %1$s, " + srcu + "(litmus_domains[%1$s]))",
          false,
          Argument.DOMAIN);
    }
  }

  private static void addAtomic(String name, boolean returns, Argument... arguments) {
    add("atomic_" + name, "atomic_long_" + name, returns, arguments);
  }

  private static void add(String name, String function, boolean returns, Argument... arguments) {
    String list = String.join(", ", Collections.nCopies(arguments.length, "%s"));
    define(name, function + "(" + list + ")", returns, arguments);
  }

  private static void define(String name, String template, boolean returns, Argument... arguments) {
    ALL.put(name, new Primitive(template, returns, List.of(arguments)));
  }
}
