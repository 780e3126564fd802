package dev.ozz.core.base;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The system that ozz runs on, as far as its packages go. */
public enum Distribution {
  DEBIAN("Debian", "apt-get"),
  UBUNTU("Ubuntu", "apt-get"),
  FEDORA("Fedora", "dnf");

  private static final Path RELEASE = Path.of("/etc/os-release");

  private final String title;
  private final String installer;

  Distribution(String title, String installer) {
    this.title = title;
    this.installer = installer;
  }

  /** This machine's, or the one that it is derived from. Empty for any other. */
  public static Optional<Distribution> ofHost() {
    return named(releaseField("ID") + " " + releaseField("ID_LIKE"));
  }

  static Optional<Distribution> named(String ids) {
    return Pattern.compile("\\s+")
        .splitAsStream(ids)
        .flatMap(id -> Stream.of(values()).filter(known -> known.name().equalsIgnoreCase(id)))
        .findFirst();
  }

  /** A field of {@code /etc/os-release}, or nothing. */
  public static String releaseField(String name) {
    Properties fields = new Properties();
    try (Reader in = Files.newBufferedReader(RELEASE)) {
      fields.load(in);
    } catch (IOException e) {
      return "";
    }
    return fields.getProperty(name, "").replaceAll("[\"']", "");
  }

  public String title() {
    return title;
  }

  /** The command that installs those of the packages that this system has. Empty if it has none. */
  public Optional<String> installCommand(List<SystemPackage> packages) {
    String names =
        packages.stream()
            .map(this::nameOf)
            .distinct()
            .filter(this::offers)
            .collect(Collectors.joining(" "));
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of("sudo " + installer + " install " + names);
  }

  public String nameOf(SystemPackage needed) {
    return switch (this) {
      case DEBIAN -> needed.debian();
      case UBUNTU -> needed.ubuntu();
      case FEDORA -> needed.fedora();
    };
  }

  /** Releases differ, so apt is asked too, if it has fetched its lists. */
  private boolean offers(String name) {
    if (name.equals("-")) {
      return false;
    }
    return !ofHost().equals(Optional.of(this))
        || Tools.find("apt-cache").isEmpty()
        || Command.of("apt-get", "indextargets").run().tail().isEmpty()
        || Command.of("apt-cache", "--no-all-versions", "show", name).run().ok();
  }
}
