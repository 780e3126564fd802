package dev.ozz.core.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.ThreadKind;
import dev.ozz.syzlang.exec.MemoryWrite;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler check each number that Java knows against the headers that define it. */
class ProtocolTest {
  private final NativeSources headers = NativeSources.load("kernel").under("include");
  private final String protocol = headers.text("ozz_protocol.h") + headers.text("ozz_hypercall.h");
  private final List<String> claims = new ArrayList<>();

  @TempDir Path folder;

  @Test
  void javaAgreesWithTheHeaders() throws Exception {
    for (Field field : Protocol.class.getDeclaredFields()) {
      if (field.getType() == int.class) {
        claim(inC(field.getName()), field.getInt(null));
      }
    }
    for (String name : Protocol.PSEUDO_CALLS) {
      claim("OZZ_PSEUDO_" + name.toUpperCase(Locale.ROOT), Protocol.PSEUDO_CALLS.indexOf(name));
    }
    claimEnum("OZZ_CALL_", CallResult.Status.values());
    claimEnum("OZZ_THREAD_", ThreadKind.values());
    claimEnum("OZZ_PLACED_", PieceResult.Placement.values());
    claimEnum("OZZ_STOP_", Stop.Kind.values());
    claimEnum("OZZ_SLEEP_", CallResult.Sleep.values());
    claimEnum("OZZ_CHANGE_", BarrierOverride.Change.values());
    claimEnum("OZZ_OPERATION_", Calls.Operation.values());
    claimEnum("OZZ_WHEN_", Plan.When.values());
    claimEnum("OZZ_ACTION_", Plan.Action.values());
    claimEnum("OZZ_WRITE_", MemoryWrite.Format.values());
    claim("OZZ_MAX_POINTS", Plan.MAX_POINTS);
    claim("OZZ_MAX_REQUESTS", Plan.MAX_REQUESTS);

    Event.Kind load = Event.Kind.LOAD;
    Event.Order plain = Event.Order.PLAIN;
    claim("1 << OZZ_SITE_ID_SHIFT", Event.word(1, load, plain));
    claimEnum("OZZ_KIND_", Event.Kind.values());
    for (Event.Order order : Event.Order.values()) {
      claim("OZZ_ORDER_" + order + " << OZZ_SITE_ORDER_SHIFT", Event.word(0, load, order));
    }
    for (Event.Flag flag : Event.Flag.values()) {
      claim("OZZ_SITE_" + flag, Event.word(0, load, plain, flag));
    }

    assertThat(claims).hasSizeGreaterThan(100);
    Command.Result result = compile();
    assertThat(result.ok()).as(String.join("\n", result.tail())).isTrue();
  }

  @Test
  void aWrongNumberIsNoticed() throws Exception {
    claim(inC("JOB_PLAN"), Protocol.JOB_RESULT);
    assertThat(String.join("\n", compile().tail())).contains("static assertion failed");
  }

  private String inC(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.startsWith("sizeof_")) {
      return "sizeof(struct ozz_" + lower.substring("sizeof_".length()) + ")";
    }
    if (Pattern.compile("\\bOZZ_" + name + "\\b").matcher(protocol).find()) {
      return "OZZ_" + name;
    }
    String struct =
        Pattern.compile("struct ozz_(\\w+) \\{")
            .matcher(protocol)
            .results()
            .map(match -> match.group(1))
            .filter(candidate -> lower.startsWith(candidate + "_"))
            .max(Comparator.comparing(String::length))
            .orElseThrow();
    return "__builtin_offsetof(struct ozz_%s, %s)"
        .formatted(struct, lower.substring(struct.length() + 1));
  }

  private void claimEnum(String prefix, Enum<?>[] constants) {
    for (Enum<?> constant : constants) {
      claim(prefix + constant.name(), Protocol.code(constant));
    }
  }

  private void claim(String expression, long value) {
    claims.add("_Static_assert((%s) == %d, \"\");".formatted(expression, value));
  }

  private Command.Result compile() throws Exception {
    headers.extractTo(folder);
    Files.writeString(
        folder.resolve("claims.c"),
        "#include \"ozz_protocol.h\"\n#include \"ozz_site.h\"\n#include \"ozz_hypercall.h\"\n"
            + String.join("\n", claims));
    return Command.of("clang-19", "-fsyntax-only", "claims.c").in(folder).run();
  }
}
