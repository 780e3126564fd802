package dev.ozz.syzlang.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.grammar.SyzlangLexer;
import dev.ozz.syzlang.grammar.SyzlangParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns the grammar's parse tree into declarations. */
final class SyntaxBuilder {
  private static final Set<String> META = Set.of("arches", "noextract", "automatic");

  private final String path;

  SyntaxBuilder(String path) {
    this.path = path;
  }

  DescriptionFile file(SyzlangParser.FileContext tree) {
    List<Term> meta = new ArrayList<>();
    List<String> includes = new ArrayList<>();
    List<String> folders = new ArrayList<>();
    Map<String, String> defines = new LinkedHashMap<>();
    List<Declaration> declarations = new ArrayList<>();
    for (SyzlangParser.DeclarationContext node : tree.declaration()) {
      if (node instanceof SyzlangParser.IncludeContext) {
        includes.add(bracketed(node.getText()));
      } else if (node instanceof SyzlangParser.IncdirContext) {
        folders.add(bracketed(node.getText()));
      } else if (node instanceof SyzlangParser.DefineContext) {
        String[] words = node.getText().strip().split("[ \t]+", 3);
        if (words.length < 3) {
          throw at(node).error("this define has no value. Write define NAME expression");
        }
        defines.put(words[1], words[2]);
      } else if (node instanceof SyzlangParser.MetaContext line) {
        meta.add(meta(line));
      } else {
        declarations.add(declaration(node));
      }
    }
    return new DescriptionFile(path, meta, includes, folders, defines, declarations);
  }

  private Term meta(SyzlangParser.MetaContext node) {
    Term term = term(node.term());
    if (!META.contains(term.text())) {
      throw term.error("is no meta directive. Use arches, noextract or automatic");
    }
    return term;
  }

  private Declaration declaration(SyzlangParser.DeclarationContext node) {
    if (node instanceof SyzlangParser.ResourceContext resource) {
      List<Term> terms = terms(resource.term());
      return new Declaration.ResourceKind(
          at(node), resource.name().getText(), terms.get(0), terms.subList(1, terms.size()));
    }
    if (node instanceof SyzlangParser.FlagsContext flags) {
      return new Declaration.FlagSet(at(node), flags.name().getText(), terms(flags.term()));
    }
    if (node instanceof SyzlangParser.CallContext call) {
      return new Declaration.Call(
          at(node),
          call.name().getText(),
          members(call.field()),
          call.term() == null ? null : term(call.term()),
          attributes(call.attributes()));
    }
    if (node instanceof SyzlangParser.TemplateContext template) {
      String name = template.name().getText();
      List<String> parameters =
          template.parameters() == null
              ? List.of()
              : template.parameters().name().stream().map(ParserRuleContext::getText).toList();
      return template.body() == null
          ? new Declaration.Alias(at(node), name, parameters, term(template.term()))
          : composite(name, parameters, template.body());
    }
    SyzlangParser.CompositeContext composite = (SyzlangParser.CompositeContext) node;
    return composite(composite.name().getText(), List.of(), composite.body());
  }

  private Declaration composite(
      String name, List<String> parameters, SyzlangParser.BodyContext body) {
    return new Declaration.Composite(
        at(body),
        name,
        parameters,
        body.open.getText().equals("["),
        members(body.fields().field()),
        terms(body.term()));
  }

  private List<Declaration.Member> members(List<SyzlangParser.FieldContext> nodes) {
    List<Declaration.Member> members = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (SyzlangParser.FieldContext node : nodes) {
      String name = node.name().getText();
      if (!names.add(name)) {
        throw at(node).error("the name " + name + " is used twice here. Rename one");
      }
      members.add(
          new Declaration.Member(at(node), name, term(node.term()), attributes(node.attributes())));
    }
    return members;
  }

  private List<Term> attributes(SyzlangParser.@Nullable AttributesContext node) {
    return node == null ? List.of() : terms(node.term());
  }

  private List<Term> terms(List<SyzlangParser.TermContext> nodes) {
    return nodes.stream().map(this::term).toList();
  }

  private Term term(SyzlangParser.TermContext node) {
    Term head = atom(node.getStart());
    if (node.getChildCount() == 1) {
      return head;
    }
    List<Term> tail = node.atom().stream().skip(1).map(atom -> atom(atom.getStart())).toList();
    return Term.of(head.position(), head.kind(), head.text(), tail, operands(node.expression()));
  }

  private List<Term> operands(List<SyzlangParser.ExpressionContext> nodes) {
    return nodes.stream().map(this::expression).toList();
  }

  private Term expression(SyzlangParser.ExpressionContext node) {
    if (node.operator != null) {
      String operator = node.operator.getText();
      return Term.of(
          at(node), Term.Kind.OPERATOR, operator, List.of(), operands(node.expression()));
    }
    return node.term() != null ? term(node.term()) : expression(node.expression(0));
  }

  private Term atom(Token token) {
    Position position = new Position(path, token.getLine());
    String text = token.getText();
    return switch (token.getType()) {
      case SyzlangLexer.NUMBER -> leaf(position, Term.Kind.NUMBER, number(position, text));
      case SyzlangLexer.CHARACTER ->
          leaf(position, Term.Kind.NUMBER, Integer.toString(text.charAt(1)));
      case SyzlangLexer.STRING -> leaf(position, Term.Kind.STRING, unquoted(text));
      case SyzlangLexer.HEX_STRING ->
          leaf(
              position,
              Term.Kind.STRING,
              new String(HexFormat.of().parseHex(unquoted(text)), ISO_8859_1));
      default -> leaf(position, Term.Kind.NAME, text);
    };
  }

  private static Term leaf(Position position, Term.Kind kind, String text) {
    return Term.of(position, kind, text, List.of(), List.of());
  }

  private static String number(Position position, String text) {
    boolean negative = text.startsWith("-");
    String digits = text.substring(negative ? 1 : 0).toLowerCase(Locale.ROOT);
    try {
      long value =
          digits.startsWith("0x")
              ? Long.parseUnsignedLong(digits.substring(2), 16)
              : Long.parseUnsignedLong(digits);
      return Long.toString(negative ? -value : value);
    } catch (NumberFormatException e) {
      throw position.error(SourceText.excerpt(text) + " needs over 64 bits. Use a smaller number");
    }
  }

  private static String unquoted(String text) {
    return text.substring(1, text.length() - 1);
  }

  private static String bracketed(String text) {
    return unquoted(text.substring(text.indexOf('<')));
  }

  private Position at(ParserRuleContext node) {
    return new Position(path, node.getStart().getLine());
  }
}
