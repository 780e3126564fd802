package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.grammar.SyzlangLexer;
import dev.ozz.syzlang.grammar.SyzlangParser;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.jspecify.annotations.Nullable;

/** Runs the grammar over a file, and stops at the first error. */
final class DescriptionParser extends BaseErrorListener {
  /** Limits both the brackets that are open and the operators on a line. */
  private static final int MAX_NESTING = 64;

  private final String path;
  private final String text;

  private DescriptionParser(String path, String text) {
    this.path = path;
    this.text = text;
  }

  static DescriptionFile parse(String path, byte[] content) {
    SourceText.checkSize(path, content);
    return new DescriptionParser(path, SourceText.decode(content)).run();
  }

  private DescriptionFile run() {
    SyzlangLexer lexer = new NestingLimitedLexer();
    lexer.removeErrorListeners();
    lexer.addErrorListener(this);
    SyzlangParser parser = new SyzlangParser(new CommonTokenStream(lexer));
    parser.removeErrorListeners();
    parser.addErrorListener(this);
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    return new SyntaxBuilder(path).file(parser.file());
  }

  @Override
  public void syntaxError(
      Recognizer<?, ?> recognizer,
      @Nullable Object symbol,
      int line,
      int column,
      String message,
      @Nullable RecognitionException cause) {
    String source = text.lines().skip(line - 1L).findFirst().orElse("");
    String rest = source.substring(Math.min(column, source.length()));
    String found = rest.isEmpty() ? "end of line" : "'" + SourceText.excerpt(rest) + "'";
    if (symbol instanceof Token token && token.getType() == Token.EOF) {
      throw new Position(path, line - 1).error("the file ends inside a struct or union. Close it");
    }
    throw new Position(path, line)
        .error("unexpected " + found + " at column " + (column + 1) + ". Correct the syntax");
  }

  /** Keeps the parser, which recurses, away from input that would overflow its stack. */
  private final class NestingLimitedLexer extends SyzlangLexer {
    private int nesting;

    NestingLimitedLexer() {
      super(CharStreams.fromString(text));
    }

    @Override
    public Token emit() {
      Token token = super.emit();
      switch (text.charAt(token.getStartIndex())) {
        case '[', '(', '&', '|', '=', '!' -> nesting++;
        case ']', ')' -> nesting--;
        case '\n' -> nesting = 0;
        default -> {}
      }
      if (nesting > MAX_NESTING) {
        throw new Position(path, token.getLine())
            .error("this line is nested over " + MAX_NESTING + " deep. Name its parts");
      }
      return token;
    }
  }
}
