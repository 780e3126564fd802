package dev.ozz.cli.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.ozz.core.base.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The pages' templates. Every value that goes into one is cleaned and escaped here. */
public final class Templates {
  private static final Mustache.Compiler COMPILER =
      Mustache.compiler()
          .emptyStringIsFalse(true)
          .withEscaper(raw -> Escapers.HTML.escape(Text.clean(raw)))
          .withLoader(name -> new StringReader(resource(name + ".html")));
  private static final Map<String, Template> COMPILED = new ConcurrentHashMap<>();

  private Templates() {}

  public static String render(String name, Object view) {
    return COMPILED
        .computeIfAbsent(name, key -> COMPILER.compile(resource(key + ".html")))
        .execute(view);
  }

  /** A file that comes with ozz. The name must not come from outside. */
  public static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Templates.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
