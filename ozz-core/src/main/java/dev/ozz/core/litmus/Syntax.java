package dev.ozz.core.litmus;

import dev.ozz.core.litmus.grammar.LitmusLexer;
import dev.ozz.core.litmus.grammar.LitmusParser;
import java.math.BigInteger;
import java.util.List;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** The tokens of a test, and its parse tree within limits that keep the stack safe. */
final class Syntax {
  static final int MOST_TOKENS = 5000;
  static final int DEEPEST = 100;
  private static final int LONGEST_QUOTED = 40;
  private static final int MOST_EXPECTED = 4;

  private final CommonTokenStream tokens;

  Syntax(String text) {
    tokens = new CommonTokenStream(new LitmusLexer(CharStreams.fromString(text)));
    tokens.fill();
  }

  List<String> comments() {
    return tokens.getTokens().stream()
        .filter(token -> token.getType() == LitmusLexer.COMMENT)
        .map(Token::getText)
        .toList();
  }

  LitmusParser.TestContext parse() {
    if (tokens.size() > MOST_TOKENS) {
      throw new Malformed(tokens.get(MOST_TOKENS), "a test has at most " + MOST_TOKENS + " tokens");
    }
    if (tokens.LA(1) != LitmusLexer.HEADER) {
      throw new Malformed(tokens.LT(1), "a litmus test starts with `C` and its name");
    }
    if (hasSecondBlock()) {
      throw new Unsupported("it has a block of C before its threads");
    }
    LitmusParser parser = new ShallowParser(tokens);
    parser.removeErrorListeners();
    parser.addErrorListener(new FirstError(parser));
    LitmusParser.TestContext test = parser.test();
    checkDepth(test, 0);
    return test;
  }

  private boolean hasSecondBlock() {
    return tokens.getTokens().stream()
        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
        .map(Token::getType)
        .dropWhile(type -> type != LitmusLexer.CLOSE)
        .skip(1)
        .limit(1)
        .anyMatch(type -> type == LitmusLexer.OPEN);
  }

  static long number(TerminalNode literal) {
    String text = literal.getText();
    boolean hex = text.startsWith("0x") || text.startsWith("0X");
    BigInteger number = new BigInteger(hex ? text.substring(2) : text, hex ? 16 : 10);
    if (number.bitLength() >= Long.SIZE) {
      throw new Malformed(literal.getSymbol(), "this number does not fit in 64 bits");
    }
    return number.longValue();
  }

  static long number(LitmusParser.NumberContext signed) {
    return signed.getChildCount() == 1 ? number(signed.NUMBER()) : -number(signed.NUMBER());
  }

  /** A chain such as {@code a + b + c} deepens the tree without deepening the parser. */
  private static void checkDepth(ParserRuleContext rule, int depth) {
    refusePast(depth, rule.getStart());
    rule.getRuleContexts(ParserRuleContext.class).forEach(child -> checkDepth(child, depth + 1));
  }

  private static void refusePast(int depth, Token at) {
    if (depth > DEEPEST) {
      throw new Malformed(at, "this nests more than " + DEEPEST + " deep");
    }
  }

  private static final class ShallowParser extends LitmusParser {
    ShallowParser(CommonTokenStream tokens) {
      super(tokens);
      // Full context would look ahead through every nested else.
      getInterpreter().setPredictionMode(PredictionMode.SLL);
    }

    @Override
    public void enterRule(ParserRuleContext rule, int state, int index) {
      refusePast(rule.depth(), getCurrentToken());
      super.enterRule(rule, state, index);
    }

    @Override
    public void enterRecursionRule(ParserRuleContext rule, int state, int index, int precedence) {
      refusePast(rule.depth(), getCurrentToken());
      super.enterRecursionRule(rule, state, index, precedence);
    }
  }

  private static final class FirstError extends BaseErrorListener {
    private final LitmusParser parser;

    FirstError(LitmusParser parser) {
      this.parser = parser;
    }

    @Override
    public void syntaxError(
        Recognizer<?, ?> recognizer,
        Object offending,
        int line,
        int column,
        String message,
        @Nullable RecognitionException cause) {
      Token token = (Token) offending;
      String text = token.getText();
      String found =
          token.getType() == Token.EOF
              ? "end of file"
              : "`" + text.substring(0, Math.min(text.length(), LONGEST_QUOTED)) + "`";
      IntervalSet expected = parser.getExpectedTokens();
      boolean telling = token.equals(parser.getCurrentToken()) && expected.size() <= MOST_EXPECTED;
      throw new Malformed(
          token,
          "unexpected "
              + found
              + (telling ? "; expected " + expected.toString(parser.getVocabulary()) : ""));
    }
  }
}
