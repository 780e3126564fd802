package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.exec.MemoryWrite.Format;
import dev.ozz.syzlang.type.AnyTypes;
import dev.ozz.syzlang.type.Bounds;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Storage;
import dev.ozz.syzlang.type.Type;
import dev.ozz.syzlang.type.TypeGraph;
import dev.ozz.syzlang.type.VmaType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compiles the types that one declaration writes. */
final class TypeCompiler {
  private static final Map<String, Direction> DIRECTIONS =
      Map.of("in", Direction.IN, "out", Direction.OUT, "inout", Direction.INOUT);
  private static final Map<String, Format> TEXT_FORMATS =
      Map.of("dec", Format.DECIMAL, "hex", Format.HEX, "oct", Format.OCTAL);

  private final Compilation compilation;
  private final Numbers numbers;
  private final ScalarCompiler scalars;
  private final BufferCompiler buffers;
  private int depth;

  TypeCompiler(Compilation compilation) {
    this.compilation = compilation;
    this.numbers = new Numbers(compilation.constants());
    this.scalars = new ScalarCompiler(compilation.names(), compilation.sets(), numbers);
    this.buffers = new BufferCompiler(compilation.sets(), numbers);
  }

  Numbers numbers() {
    return numbers;
  }

  /** The direction that this word names, or null. */
  static @Nullable Direction direction(Term word) {
    return DIRECTIONS.get(word.text());
  }

  /** A type in memory, where integers state their base. */
  Type inMemory(Term term) {
    return compile(term, null);
  }

  /** A call's argument, where an integer with no width of its own has this many bytes. */
  Type argument(Term term, int bytes) {
    return compile(term, Storage.plain(bytes));
  }

  private Type compile(Term written, @Nullable Storage implied) {
    if (++depth > TypeGraph.MAX_DEPTH) {
      throw written.error("is nested over " + TypeGraph.MAX_DEPTH + " deep. Recurse by a struct");
    }
    Term term = compilation.names().expand(written);
    if (!term.isName()) {
      throw term.error("is not a type. Write one such as int32 or const[1, int32]");
    }
    List<Term> arguments = term.arguments();
    int last = arguments.size() - 1;
    boolean optional = last >= 0 && arguments.get(last).is("opt");
    Type type =
        named(optional ? term.withArguments(arguments.subList(0, last)) : term, implied, optional);
    depth--;
    return type;
  }

  private Type named(Term term, @Nullable Storage implied, boolean optional) {
    Type type = scalars.compile(term, implied);
    if (!term.tail().isEmpty() && ScalarCompiler.integerNamed(term.text()) == null) {
      throw term.error("cannot be a bitfield. Put the length on an integer type, as in int32:4");
    }
    if (type == null) {
      type = buffers.compile(term);
    }
    if (type != null) {
      return type;
    }
    return switch (term.text()) {
      case "ptr", "ptr64" -> pointer(term, optional);
      case "vma", "vma64" -> vma(term, optional);
      case "array" -> array(term);
      case "fmt" -> formatted(term);
      default -> declared(term, implied, optional);
    };
  }

  private Type pointer(Term term, boolean optional) {
    List<Term> arguments = term.arguments(2, 2, "ptr[direction, type]");
    Direction direction = direction(arguments.get(0));
    if (direction == null) {
      throw arguments.get(0).error("is no direction. Use in, out or inout");
    }
    return new PointerType(direction, whole(arguments.get(1)), optional);
  }

  private Type vma(Term term, boolean optional) {
    List<Term> pages = term.arguments(0, 1, "vma, vma[pages] or vma[low:high]");
    return new VmaType(pages.isEmpty() ? Bounds.ANY : numbers.bounds(pages.get(0)), optional);
  }

  private Type array(Term term) {
    List<Term> arguments = term.arguments(1, 2, "array[type] or array[type, count]");
    Bounds count = arguments.size() == 1 ? Bounds.ANY : numbers.bounds(arguments.get(1));
    numbers.require(count.max() != 0, term, "has no elements. Use void");
    return BufferCompiler.array(term, whole(arguments.get(0)), count);
  }

  private Type whole(Term term) {
    Type type = inMemory(term);
    if (type instanceof ScalarType scalar && scalar.storage().bitLength() != 0) {
      throw term.error("is a bitfield outside a struct. Use a whole integer");
    }
    return type;
  }

  private Type formatted(Term term) {
    List<Term> arguments = term.arguments(2, 2, "fmt[dec, type]");
    Format format = TEXT_FORMATS.get(arguments.get(0).text());
    if (format == null) {
      throw arguments.get(0).error("is no format. Use dec, hex or oct");
    }
    Type type = compile(arguments.get(1), new Storage(Long.BYTES, format, 0));
    if (!(type instanceof ScalarType scalar) || !scalar.storage().isText()) {
      throw arguments.get(1).error("cannot be formatted. Use an integer or a resource");
    }
    return type;
  }

  private Type declared(Term term, @Nullable Storage implied, boolean optional) {
    Declaration declaration = compilation.names().type(term.text());
    if (declaration instanceof Declaration.Composite composite) {
      return compilation.instance(composite, term);
    }
    if (declaration instanceof Declaration.ResourceKind kind) {
      term.arguments(0, 0, kind.name() + " or " + kind.name() + "[opt]");
      Resource resource = compilation.resources().get(kind);
      Storage storage = implied != null && implied.isText() ? implied : resource.storage();
      return new ScalarType.Handle(storage, resource, optional);
    }
    if (term.is(AnyTypes.PIECE.name())) {
      return AnyTypes.PIECE;
    }
    int piece = Field.indexOf(AnyTypes.PIECE.fields(), term.text());
    if (piece < 0) {
      throw term.head().error("is not a known type. Declare it, or correct the name");
    }
    return AnyTypes.PIECE.fields().get(piece).type();
  }
}
