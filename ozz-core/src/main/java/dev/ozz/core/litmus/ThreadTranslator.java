package dev.ozz.core.litmus;

import dev.ozz.core.base.Text;
import dev.ozz.core.litmus.grammar.LitmusParser.BinaryContext;
import dev.ozz.core.litmus.grammar.LitmusParser.BlockContext;
import dev.ozz.core.litmus.grammar.LitmusParser.BracketedContext;
import dev.ozz.core.litmus.grammar.LitmusParser.BranchContext;
import dev.ozz.core.litmus.grammar.LitmusParser.CallContext;
import dev.ozz.core.litmus.grammar.LitmusParser.CastContext;
import dev.ozz.core.litmus.grammar.LitmusParser.DeclarationContext;
import dev.ozz.core.litmus.grammar.LitmusParser.DeclaratorContext;
import dev.ozz.core.litmus.grammar.LitmusParser.EffectContext;
import dev.ozz.core.litmus.grammar.LitmusParser.ExpressionContext;
import dev.ozz.core.litmus.grammar.LitmusParser.LiteralContext;
import dev.ozz.core.litmus.grammar.LitmusParser.LoopContext;
import dev.ozz.core.litmus.grammar.LitmusParser.NameContext;
import dev.ozz.core.litmus.grammar.LitmusParser.NestedContext;
import dev.ozz.core.litmus.grammar.LitmusParser.StatementContext;
import dev.ozz.core.litmus.grammar.LitmusParser.ThreadContext;
import dev.ozz.core.litmus.grammar.LitmusParser.TypeContext;
import dev.ozz.core.litmus.grammar.LitmusParser.UnaryContext;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.tree.TerminalNode;

/**
 * Turns the body of one thread into C. Names become indexes, numbers are printed afresh, and
 * operators and primitives come from fixed lists, so none of the user's text reaches the compiler.
 */
final class ThreadTranslator {
  private static final String WORD_TYPES =
      "int|long|unsigned|signed|volatile|const|intptr_t|uintptr_t|atomic_t|spinlock_t";

  private final Names variables;
  private final Names domains;
  private final Names registers;
  private final Set<String> parameters;
  private final StringBuilder code = new StringBuilder();

  private int temporaries;

  private ThreadTranslator(ThreadContext thread, Names variables, Names domains, Names registers) {
    this.variables = variables;
    this.domains = domains;
    this.registers = registers;
    parameters =
        thread.parameter().stream().map(p -> p.NAME().getText()).collect(Collectors.toSet());
  }

  /** The statements. Register n is {@code rn}, which the caller declares. */
  static String translate(ThreadContext thread, Names variables, Names domains, Names registers) {
    ThreadTranslator translator = new ThreadTranslator(thread, variables, domains, registers);
    translator.block(thread.block());
    return translator.code.toString();
  }

  /** Every value is a word here, which would be wrong for a narrower type. */
  static void checkType(TypeContext type) {
    for (TerminalNode word : type.TYPE()) {
      if (!word.getText().matches(WORD_TYPES)) {
        throw new Unsupported(word.getSymbol(), "unknown type " + word.getText());
      }
    }
  }

  private void block(BlockContext block) {
    block.statement().forEach(this::statement);
  }

  private void statement(StatementContext statement) {
    if (statement instanceof NestedContext nested) {
      block(nested.block());
    } else if (statement instanceof BranchContext branch) {
      emit("if (litmus_blur(" + value(branch.expression()) + ")) {");
      arm(branch.statement(0));
      if (branch.statement().size() > 1) {
        emit("} else {");
        arm(branch.statement(1));
      }
      emit("}");
    } else if (statement instanceof DeclarationContext declaration) {
      checkType(declaration.type());
      declaration.declarator().forEach(this::declare);
    } else if (statement instanceof EffectContext effect) {
      effect(effect);
    } else if (statement instanceof LoopContext) {
      throw new Unsupported(statement.getStart(), "it has a loop");
    }
  }

  /** The LKMM counts a control dependency even if both arms do the same. */
  private void arm(StatementContext body) {
    emit("litmus_keep_apart(" + code.length() + ");");
    statement(body);
    emit("litmus_keep_apart(" + code.length() + ");");
  }

  private void declare(DeclaratorContext declarator) {
    String register = assignable(declarator.NAME());
    if (declarator.expression() != null) {
      emit(register + " = " + value(declarator.expression()) + ";");
    }
  }

  private void effect(EffectContext effect) {
    ExpressionContext target = bare(effect.expression(0));
    if (effect.expression().size() == 1) {
      emit(target instanceof CallContext call ? call(call) + ";" : "(void)" + value(target) + ";");
      return;
    }
    String assigned = value(effect.expression(1));
    String place =
        target instanceof NameContext name ? assignable(name.NAME()) : "*" + place(target);
    emit(place + " = " + assigned + ";");
  }

  private String assignable(TerminalNode name) {
    if (parameters.contains(name.getText())) {
      throw new Unsupported(name.getSymbol(), "it assigns to the parameter " + name.getText());
    }
    return "r" + registers.indexOf(name.getText());
  }

  /** Emits the accesses that the expression makes, and returns the rest, which has no effects. */
  private String value(ExpressionContext written) {
    ExpressionContext expression = bare(written);
    if (expression instanceof LiteralContext literal) {
      return Value.of(Syntax.number(literal.NUMBER())).inC();
    }
    if (expression instanceof NameContext name) {
      return name(name);
    }
    if (expression instanceof CallContext call) {
      if (!primitive(call).returns()) {
        throw new Malformed(call.getStart(), call.NAME().getText() + " returns no value");
      }
      return temporary("(long)" + call(call));
    }
    return expression instanceof UnaryContext unary
        ? unary(unary)
        : binary((BinaryContext) expression);
  }

  private String name(NameContext name) {
    OptionalInt variable = variable(name);
    if (variable.isPresent()) {
      return Value.addressOf(variable.getAsInt()).inC();
    }
    return name.getText().equals("NULL")
        ? Value.ZERO.inC()
        : "r" + registers.indexOf(name.getText());
  }

  private String unary(UnaryContext unary) {
    return switch (unary.operator.getText()) {
      case "*" -> temporary("*" + pointer(unary.expression()));
      case "&" -> throw new Unsupported(unary.operator, "it takes an address with &");
      default -> "((long)" + unary.operator.getText() + value(unary.expression()) + ")";
    };
  }

  /** Operands are blurred, since the LKMM counts even {@code r1 - r1} as a dependency. */
  private String binary(BinaryContext binary) {
    String operator = binary.operator.getText();
    if (operator.matches("[/%]|<<|>>")) {
      throw new Unsupported(binary.operator, "unknown operator " + operator);
    }
    String left = "litmus_blur(" + value(binary.expression(0)) + ")";
    int before = temporaries;
    String right = "litmus_blur(" + value(binary.expression(1)) + ")";
    if (!operator.equals("&&") && !operator.equals("||")) {
      return "((long)(" + left + " " + operator + " " + right + "))";
    }
    if (temporaries != before) {
      throw new Unsupported(binary.operator, "it has an access on the right of " + operator);
    }
    // A branch would end the dependency.
    return "((long)!!" + left + " " + operator.charAt(0) + " (long)!!" + right + ")";
  }

  private String call(CallContext call) {
    Primitive primitive = primitive(call);
    int count = primitive.arguments().size();
    if (call.expression().size() != count) {
      throw new Malformed(
          call.getStart(),
          call.NAME().getText() + " takes " + count + (count == 1 ? " argument" : " arguments"));
    }
    List<String> arguments = new ArrayList<>();
    for (ExpressionContext argument : call.expression()) {
      arguments.add(
          switch (primitive.arguments().get(arguments.size())) {
            case PLACE -> place(argument);
            case POINTER -> pointer(argument);
            case ATOMIC -> "(atomic_long_t *)" + pointer(argument);
            case VALUE -> value(argument);
            case BIT -> value(argument) + " & (BITS_PER_LONG - 1)";
            case LOCK -> Integer.toString(namedVariable(argument));
            case DOMAIN -> Integer.toString(domains.indexOf("#" + namedVariable(argument)));
          });
    }
    return primitive.template().formatted(arguments.toArray());
  }

  private static Primitive primitive(CallContext call) {
    String name = call.NAME().getText();
    return Primitive.named(name)
        .orElseThrow(
            () -> new Unsupported(call.getStart(), "unknown primitive " + name + nearest(name)));
  }

  private static String nearest(String name) {
    return " (the nearest is " + Text.nearest(name, Primitive.names(), 1).get(0) + ")";
  }

  /** The pointer in {@code *pointer}. */
  private String place(ExpressionContext expression) {
    if (bare(expression) instanceof UnaryContext unary && unary.operator.getText().equals("*")) {
      return pointer(unary.expression());
    }
    throw new Malformed(expression.getStart(), "expected a place in memory, such as *x");
  }

  private String pointer(ExpressionContext expression) {
    OptionalInt variable = variable(expression);
    return variable.isPresent()
        ? "(&litmus_memory.cells[" + variable.getAsInt() + "])"
        : "((long *)" + temporary("(long)litmus_at(" + value(expression) + ")") + ")";
  }

  private int namedVariable(ExpressionContext expression) {
    return variable(expression)
        .orElseThrow(
            () -> new Unsupported(expression.getStart(), "a lock must be named by its parameter"));
  }

  private OptionalInt variable(ExpressionContext expression) {
    if (!(bare(expression) instanceof NameContext name)) {
      return OptionalInt.empty();
    }
    String text = name.getText();
    return parameters.contains(text) || (variables.has(text) && !registers.has(text))
        ? OptionalInt.of(variables.indexOf(text))
        : OptionalInt.empty();
  }

  private static ExpressionContext bare(ExpressionContext expression) {
    if (expression instanceof CastContext cast) {
      checkType(cast.type());
      return bare(cast.expression());
    }
    return expression instanceof BracketedContext inner ? bare(inner.expression()) : expression;
  }

  private String temporary(String value) {
    String name = "t" + temporaries++;
    emit("long " + name + " = " + value + ";");
    return name;
  }

  private void emit(String line) {
    code.append('\t').append(line).append('\n');
  }
}
