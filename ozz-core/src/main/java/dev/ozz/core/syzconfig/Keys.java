package dev.ozz.core.syzconfig;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.base.UserFiles;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An object of a config file. It remembers which keys were asked for, to name the others. */
final class Keys {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_PATTERN_LENGTH = 1000;

  private final Path file;
  private final String prefix;
  private final JsonNode object;
  private final Set<String> asked = new HashSet<>();
  private final List<Keys> children = new ArrayList<>();

  private Keys(Path file, String prefix, JsonNode object) {
    this.file = file;
    this.prefix = prefix;
    this.object = object;
  }

  static Keys empty() {
    return new Keys(Path.of(""), "", MissingNode.getInstance());
  }

  static Keys read(Path file) {
    String json =
        UserFiles.read(file, "syz-manager config", MAX_BYTES)
            .lines()
            .map(line -> line.stripLeading().startsWith("#") ? "" : line)
            .collect(Collectors.joining("\n"));
    try {
      JsonNode root =
          new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(json);
      if (!root.isObject()) {
        throw OzzException.badInput(file + " holds no JSON object. Give syz-manager's config.");
      }
      return new Keys(file, "", root);
    } catch (JsonProcessingException e) {
      JsonLocation place = e.getLocation();
      throw OzzException.badInput(
          "%s%s: %s. Mend the JSON; a comment is a line that starts with #."
              .formatted(
                  file,
                  place == null ? "" : ":" + place.getLineNr(),
                  Text.line(e.getOriginalMessage())),
          e);
    }
  }

  /** Go reads an empty string as one that is not given. */
  Optional<String> text(String key) {
    return value(key, JsonNode::isTextual, "a string")
        .map(node -> node.asText().strip())
        .filter(text -> !text.isEmpty());
  }

  Optional<Path> path(String key) {
    try {
      return text(key).map(Path::of);
    } catch (InvalidPathException e) {
      throw wrong(key, "a path");
    }
  }

  /** Likewise for 0. */
  Optional<Integer> count(String key) {
    return value(key, node -> node.isInt() && node.asInt() >= 0, "a whole number, 0 or more")
        .map(JsonNode::asInt)
        .filter(count -> count > 0);
  }

  List<String> texts(String key) {
    return elements(key, JsonNode::isTextual, "a list of strings").stream()
        .map(JsonNode::asText)
        .toList();
  }

  List<Pattern> patterns(String key) {
    List<String> texts = texts(key);
    if (texts.stream().anyMatch(text -> text.length() > MAX_PATTERN_LENGTH)) {
      throw wrong(key, "regular expressions of at most " + MAX_PATTERN_LENGTH + " characters");
    }
    try {
      return texts.stream().map(Pattern::compile).toList();
    } catch (PatternSyntaxException e) {
      throw wrong(key, "Go regular expressions (" + Text.line("" + e.getMessage()) + ")");
    }
  }

  /** Empty if the key is absent. */
  Keys object(String key) {
    return child(key, value(key, JsonNode::isObject, "an object").orElse(object.path(key)));
  }

  List<Keys> objects(String key) {
    return elements(key, JsonNode::isObject, "a list of objects").stream()
        .map(element -> child(key + "[]", element))
        .toList();
  }

  /** The full names of the keys, here and further in, that nobody has asked for. */
  List<String> unread() {
    List<String> names = new ArrayList<>();
    object.properties().stream()
        .filter(entry -> !asked.contains(entry.getKey()))
        .forEach(entry -> names.add(prefix + entry.getKey()));
    children.forEach(child -> names.addAll(child.unread()));
    return names.stream().distinct().toList();
  }

  OzzException wrong(String key, String expected) {
    return OzzException.badInput(
        "%s: \"%s%s\" must be %s. Change it, or take it out."
            .formatted(file, prefix, key, expected));
  }

  private Keys child(String name, JsonNode node) {
    Keys child = new Keys(file, prefix + name + ".", node);
    children.add(child);
    return child;
  }

  private List<JsonNode> elements(String key, Predicate<JsonNode> fits, String expected) {
    return value(key, node -> node.isArray() && node.valueStream().allMatch(fits), expected)
        .map(array -> array.valueStream().toList())
        .orElse(List.of());
  }

  private Optional<JsonNode> value(String key, Predicate<JsonNode> fits, String expected) {
    asked.add(key);
    if (!object.hasNonNull(key)) {
      return Optional.empty();
    }
    if (!fits.test(object.get(key))) {
      throw wrong(key, expected);
    }
    return Optional.of(object.get(key));
  }
}
