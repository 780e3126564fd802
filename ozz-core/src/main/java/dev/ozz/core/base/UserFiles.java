package dev.ozz.core.base;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the files that users name, where any failure is bad input. */
public final class UserFiles {
  private UserFiles() {}

  /** Reads text with {@link Text#decode}. {@code what} is a noun for messages, such as "patch". */
  public static String read(Path file, String what, int maxBytes) {
    return Text.decode(bytes(file, what, maxBytes));
  }

  public static byte[] bytes(Path file, String what, int maxBytes) {
    String failure = "cannot read the " + what + " " + file + ": ";
    if (Files.isDirectory(file)) {
      throw OzzException.badInput(failure + "it is a folder. Name a file.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes);
      if (in.read() >= 0) {
        throw OzzException.badInput(
            failure + "it is over the limit of " + maxBytes + " bytes. Check the path.");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw OzzException.badInput(failure + "no such file. Check the path.", e);
    } catch (AccessDeniedException e) {
      throw OzzException.badInput(failure + "permission denied. Make it readable.", e);
    } catch (IOException e) {
      throw OzzException.badInput(failure + e.getMessage() + ". Check the path.", e);
    }
  }
}
