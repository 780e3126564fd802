package dev.ozz.core.repro;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import dev.ozz.syzlang.program.DataArea;
import dev.ozz.syzlang.recorded.RecordedCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** One call of a program, as two C functions: one writes its memory, and one makes it. */
final class CallCode {
  private static final int BYTES_PER_LINE = 24;

  /** From here on, a call has the same number on every architecture. */
  private static final int FIRST_COMMON_NUMBER = 424;

  /** What newer architectures have in place of x86's older calls. */
  private static final Map<String, String> SUCCESSORS =
      Map.ofEntries(
          Map.entry("access", "syscall(SYS_faccessat, AT_FDCWD, %s, %s)"),
          Map.entry("chmod", "syscall(SYS_fchmodat, AT_FDCWD, %s, %s)"),
          Map.entry("creat", "creat((char *)(%s), %s)"),
          Map.entry("dup2", "dup2(%s, %s)"),
          Map.entry("epoll_create", "syscall(SYS_epoll_create1, 0)"),
          Map.entry("epoll_wait", "syscall(SYS_epoll_pwait, %s, %s, %s, %s, NULL, 0)"),
          Map.entry("eventfd", "syscall(SYS_eventfd2, %s, 0)"),
          Map.entry("inotify_init", "syscall(SYS_inotify_init1, 0)"),
          Map.entry("link", "syscall(SYS_linkat, AT_FDCWD, %s, AT_FDCWD, %s, 0)"),
          Map.entry("mkdir", "syscall(SYS_mkdirat, AT_FDCWD, %s, %s)"),
          Map.entry("mknod", "syscall(SYS_mknodat, AT_FDCWD, %s, %s, %s)"),
          Map.entry("open", "syscall(SYS_openat, AT_FDCWD, %s, %s, %s)"),
          Map.entry("pipe", "syscall(SYS_pipe2, %s, 0)"),
          Map.entry("poll", "poll((void *)(%s), %s, (int)%s)"),
          Map.entry("readlink", "syscall(SYS_readlinkat, AT_FDCWD, %s, %s, %s)"),
          Map.entry("rename", "syscall(SYS_renameat2, AT_FDCWD, %s, AT_FDCWD, %s, 0)"),
          Map.entry("rmdir", "syscall(SYS_unlinkat, AT_FDCWD, %s, AT_REMOVEDIR)"),
          Map.entry("select", "select(%s, (void *)(%s), (void *)(%s), (void *)(%s), (void *)(%s))"),
          Map.entry("signalfd", "syscall(SYS_signalfd4, %s, %s, %s, 0)"),
          Map.entry("stat", "stat((char *)(%s), (void *)(%s))"),
          Map.entry("symlink", "syscall(SYS_symlinkat, %s, AT_FDCWD, %s)"),
          Map.entry("unlink", "syscall(SYS_unlinkat, AT_FDCWD, %s, 0)"));

  private final StringBuilder out = new StringBuilder();

  private CallCode() {}

  static String write(int index, String name, ExecutableCall call, PseudoCalls pseudo) {
    CallCode code = new CallCode();
    code.out.append(
        "/* %s */\nstatic void prepare_%d(void)\n{\n"
            .formatted(ReproWriter.inComment(name), index));
    call.writes().forEach(code::write);
    code.out.append("}\n\nstatic long call_%d(void)\n{\n".formatted(index));
    code.make(call, pseudo);
    return code.out.append("}\n").toString();
  }

  /** Whether it needs more than {@code put()}. */
  static boolean hasFields(ExecutableCall call) {
    return call.writes().stream()
        .anyMatch(
            write ->
                write instanceof MemoryWrite.Checksum
                    || (write instanceof MemoryWrite.Scalar scalar
                        && (scalar.format() != MemoryWrite.Format.LITTLE_ENDIAN
                            || scalar.bitLength() != 0)));
  }

  private void line(String text) {
    out.append('\t').append(text).append('\n');
  }

  private void make(ExecutableCall call, PseudoCalls pseudo) {
    List<String> arguments =
        new ArrayList<>(call.arguments().stream().map(CallCode::valueOf).toList());
    // The executor passes zeros for the arguments that a description leaves out.
    int wanted = RecordedCalls.numbered(call.number()).map(known -> known.roles().size()).orElse(1);
    while (arguments.size() < wanted) {
      arguments.add("0UL");
    }
    String list = arguments.stream().map(one -> ", " + one).collect(Collectors.joining());
    String repeated =
        call.reruns() == 0
            ? ""
            : "for (int run = 0; run <= %d; run++)\n\t\t".formatted(call.reruns());
    String successor = SUCCESSORS.get(call.name());
    line("long value;\n");
    if (call.failNth() != 0) {
      line("fail_at(%d);".formatted(call.failNth()));
    }
    if (call.number() == ExecutableCall.PSEUDO) {
      line(
          repeated
              + "value = %s((ozz_word[9]){ %s });"
                  .formatted(pseudo.use(call.name()), list.substring(2)));
    } else if (call.number() >= FIRST_COMMON_NUMBER) {
      line(repeated + "value = syscall(%d%s);".formatted(call.number(), list));
    } else {
      out.append(successor == null ? "" : "#ifdef SYS_" + call.name() + "\n");
      String known =
          RecordedCalls.numbered(call.number())
              .map(one -> "SYS_" + one.name())
              .orElse(Long.toString(call.number()));
      line(repeated + "value = syscall(%s%s);".formatted(known, list));
      if (successor != null) {
        out.append("#else\n");
        line(repeated + "value = %s;".formatted(successor.formatted(arguments.toArray())));
        out.append("#endif\n");
      }
    }
    if (call.failNth() != 0) {
      line("fail_at(0);");
    }
    if (call.resultSlot() != ExecutableCall.NO_SLOT) {
      line("if (value != -1)\n\t\tr[%d] = value;".formatted(call.resultSlot()));
    }
    for (ExecutableCall.ResultRead read : call.reads()) {
      line(
          "if (value != -1)\n\t\tr[%d] = get(%s, %d);"
              .formatted(read.slot(), at(read.address()), read.size()));
    }
    line("return value;");
  }

  private void write(MemoryWrite write) {
    if (write instanceof MemoryWrite.Bytes bytes) {
      bytes(bytes.address(), bytes.data());
    } else if (write instanceof MemoryWrite.Scalar scalar) {
      scalar(scalar);
    } else if (write instanceof MemoryWrite.Checksum sum) {
      line("put(%s, 2, 0);".formatted(at(sum.address())));
      for (MemoryWrite.Chunk chunk : sum.chunks()) {
        String from =
            chunk.inMemory() ? at(chunk.value()) : "&(ozz_word){ 0x%x }".formatted(chunk.value());
        line("add_to_sum(%s, %d);".formatted(from, chunk.size()));
      }
      line("put_sum(%s);".formatted(at(sum.address())));
    }
  }

  private void bytes(long address, byte[] data) {
    int size = data.length;
    while (size > 0 && data[size - 1] == 0) {
      size--;
    }
    if (size > 0) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < size; i++) {
        int c = Byte.toUnsignedInt(data[i]);
        text.append(i > 0 && i % BYTES_PER_LINE == 0 ? "\"\n\t       \"" : "");
        // A question mark could start a trigraph.
        boolean plain = c >= ' ' && c <= '~' && "\"\\?".indexOf(c) < 0;
        text.append(plain ? Character.toString(c) : "\\%03o".formatted(c));
      }
      line("memcpy(%s, \"%s\", %d);".formatted(at(address), text, size));
    }
    if (size < data.length) {
      line("memset(%s, 0, %d);".formatted(at(address + size), data.length - size));
    }
  }

  private void scalar(MemoryWrite.Scalar scalar) {
    String to = at(scalar.address());
    String value = valueOf(scalar.value());
    UnaryOperator<String> ordered =
        text ->
            scalar.format() == MemoryWrite.Format.BIG_ENDIAN
                ? "swap(%d, %s)".formatted(scalar.size(), text)
                : text;
    if (scalar.bitLength() != 0) {
      String unit = ordered.apply("get(%s, %d)".formatted(to, scalar.size()));
      value =
          "with_bits(%s, %d, %d, %s)"
              .formatted(unit, scalar.bitOffset(), scalar.bitLength(), value);
    }
    line(
        switch (scalar.format()) {
          case LITTLE_ENDIAN, BIG_ENDIAN ->
              "put(%s, %d, %s);".formatted(to, scalar.size(), ordered.apply(value));
          case DECIMAL -> "put_text(%s, \"%%020llu\", %s);".formatted(to, value);
          case HEX -> "put_text(%s, \"0x%%016llx\", %s);".formatted(to, value);
          case OCTAL -> "put_text(%s, \"%%023llo\", %s);".formatted(to, value);
        });
  }

  private static String valueOf(Operand operand) {
    if (operand instanceof Operand.Result result) {
      return "r[%d]".formatted(result.slot())
          + (result.divisor() == 1 ? "" : " / 0x%xUL".formatted(result.divisor()))
          + (result.addend() == 0 ? "" : " + 0x%xUL".formatted(result.addend()));
    }
    long value = ((Operand.Constant) operand).value();
    return DataArea.contains(value - Executable.DATA_ADDRESS, 0)
        ? "(long)data + 0x%x".formatted(value - Executable.DATA_ADDRESS)
        : "0x%xUL".formatted(value);
  }

  private static String at(long address) {
    return "data + 0x%x".formatted(address - Executable.DATA_ADDRESS);
  }
}
