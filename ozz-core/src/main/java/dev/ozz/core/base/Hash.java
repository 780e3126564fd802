package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Names content: the first 128 bits of the SHA-256 of a sequence of values. */
public final class Hash {
  private static final int BYTES = 16;

  private final MessageDigest digest;

  public Hash() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  public static String of(String... values) {
    Hash hash = new Hash();
    for (String value : values) {
      hash.add(value);
    }
    return hash.hex();
  }

  public static String of(byte[] value) {
    return new Hash().add(value).hex();
  }

  public Hash add(String value) {
    return add(value.getBytes(UTF_8));
  }

  public Hash add(byte[] value) {
    // The length keeps ("ab", "c") apart from ("a", "bc").
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(value.length).array());
    digest.update(value);
    return this;
  }

  public Hash addFile(Path file) {
    try {
      return add(Files.readAllBytes(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the sequence. */
  public String hex() {
    return HexFormat.of().formatHex(digest.digest(), 0, BYTES);
  }
}
