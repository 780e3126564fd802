package dev.ozz.core.source;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.OzzException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Has git write a change as a mail, in a repository of its own. It sends nothing. */
public final class PatchMail {
  private static final Pattern IDENTITY = Pattern.compile("(.*) <(.*)> .*\\s*");

  private final Cache cache;
  private final String author;
  private final String address;
  private final String prefix;

  /**
   * Takes the author from the user's git in {@code folder}. A module's paths start at the top of
   * its repository, and a kernel's at the top of its tree.
   */
  public PatchMail(Cache cache, Optional<Path> folder, boolean ofModule) {
    Path where = folder.orElse(Path.of("").toAbsolutePath());
    Matcher identity = IDENTITY.matcher(ask(where, "var", "GIT_AUTHOR_IDENT"));
    if (!identity.matches()) {
      throw OzzException.environment(
          "git does not know who you are, and a patch needs its author. Run `git config --global user.name NAME`, and the same for user.email.");
    }
    this.cache = cache;
    this.author = identity.group(1);
    this.address = identity.group(2);
    // A folder that merely lies in some repository is not part of it.
    this.prefix =
        !ofModule || ask(where, "ls-files", "--", "Kbuild", "Makefile").isEmpty()
            ? ""
            : ask(where, "rev-parse", "--show-prefix");
  }

  /** The mail that takes each file from its content in {@code before} to that in {@code after}. */
  public byte[] write(String message, Function<String, byte[]> before, Map<String, byte[]> after) {
    try (Cache.Workspace scratch = cache.scratch()) {
      Path root = scratch.dir();
      git(root, "init", "--quiet").check("making a repository");
      commit(root, "Before\n", after.keySet(), before);
      commit(root, message, after.keySet(), file -> Objects.requireNonNull(after.get(file)));
      return git(root, "format-patch", "-1", "--stdout", "--zero-commit").outputBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void commit(
      Path root, String message, Set<String> files, Function<String, byte[]> content)
      throws IOException {
    for (String file : files) {
      AtomicFiles.write(root.resolve(prefix + file), content.apply(file));
    }
    Path text = Files.writeString(root.resolve(".git/message"), message);
    git(root, "add", "--force", "--all").check("adding a file to a repository");
    git(root, "commit", "--quiet", "--cleanup=verbatim", "--file=" + text)
        .check("writing a commit");
  }

  private Command git(Path root, String... arguments) {
    return Git.in(root, arguments)
        .env("GIT_DIR", root.resolve(".git").toString())
        .env("GIT_AUTHOR_NAME", author)
        .env("GIT_AUTHOR_EMAIL", address)
        .env("GIT_COMMITTER_NAME", author)
        .env("GIT_COMMITTER_EMAIL", address);
  }

  /** The last line of the answer of the user's own git, or nothing if it has none. */
  private static String ask(Path folder, String... arguments) {
    Command.Result result =
        Command.of(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList()).in(folder).run();
    return result.ok() && !result.tail().isEmpty()
        ? result.tail().get(result.tail().size() - 1)
        : "";
  }
}
