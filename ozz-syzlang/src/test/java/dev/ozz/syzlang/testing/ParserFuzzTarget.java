package dev.ozz.syzlang.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.corpus.CorpusDb;
import dev.ozz.syzlang.generate.Generator;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** Jazzer's entry point. Any input must be read, or be refused with a {@link SyzlangException}. */
public final class ParserFuzzTarget {
  private static final Descriptions BOX = Fixtures.everyType();

  private static Consumer<byte[]> parser;

  private ParserFuzzTarget() {}

  /** The one argument names the format. */
  public static void fuzzerInitialize(String[] arguments) {
    parser =
        switch (arguments[0]) {
          case "descriptions" ->
              bytes -> exercise(DescriptionLoader.compile("", Map.of("a.txt", bytes)));
          case "constants" -> bytes -> DescriptionLoader.compile("", Map.of("a.txt.const", bytes));
          case "programs" -> ParserFuzzTarget::program;
          case "corpus" -> ParserFuzzTarget::corpus;
          default -> throw new IllegalArgumentException(arguments[0]);
        };
  }

  /** Runs one input. */
  public static void fuzzerTestOneInput(byte[] input) {
    try {
      parser.accept(input);
    } catch (SyzlangException refusal) {
      assertThat(refusal.getMessage()).endsWith(".");
    }
  }

  /** Descriptions that compile must also give programs that can be written and lowered. */
  private static void exercise(Descriptions descriptions) {
    Program program = new Generator(Fixtures.selectAll(descriptions)).generate(new Random(1), 3);
    assertThat(Lowering.lower(program).calls()).hasSameSizeAs(program.lines());
  }

  private static void program(byte[] text) {
    Program program = new ProgramParser(BOX, ProgramParser.Mode.LENIENT).parse("", text).program();
    Lowering.lower(program);
    try {
      assertThat(Fixtures.parse(BOX, program.text()).program()).isEqualTo(program);
    } catch (SyzlangException e) {
      throw new AssertionError("canonical text was refused", e);
    }
  }

  private static void corpus(byte[] bytes) {
    try {
      Path file = Files.write(Files.createTempFile("corpus", ".db"), bytes);
      try {
        CorpusDb.read(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
