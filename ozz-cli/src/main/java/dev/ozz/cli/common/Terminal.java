package dev.ozz.cli.common;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.OzzException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * What the standard streams can show.
 *
 * @param color whether standard output takes colours
 * @param columns the width of standard error; 0 if it cannot redraw a line
 */
public record Terminal(boolean color, int columns) {
  public static final Terminal NONE = new Terminal(false, 0);
  private static final int USUAL_COLUMNS = 80;

  public static Terminal detect() {
    Map<String, String> env = System.getenv();
    if (env.getOrDefault("TERM", "dumb").equals("dumb")) {
      return NONE;
    }
    String error = device(2);
    return new Terminal(
        isTerminal(device(1)) && env.getOrDefault("NO_COLOR", "").isEmpty(),
        isTerminal(error) ? columnsOf(error) : 0);
  }

  /** {@link System#console} cannot tell the streams apart. */
  private static String device(int descriptor) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
    } catch (IOException e) {
      return "";
    }
  }

  private static boolean isTerminal(String device) {
    return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
  }

  private static int columnsOf(String device) {
    try {
      String size = Command.of("stty", "-F", device, "size").output().strip();
      int columns = Integer.parseInt(size.substring(size.indexOf(' ') + 1));
      return columns > 0 ? columns : USUAL_COLUMNS;
    } catch (OzzException | NumberFormatException e) {
      return USUAL_COLUMNS;
    }
  }
}
