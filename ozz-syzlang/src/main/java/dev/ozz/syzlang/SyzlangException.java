package dev.ozz.syzlang;

/** Bad input: a description, program or corpus. The message names the cause and the next step. */
public final class SyzlangException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SyzlangException(String message) {
    super(message);
  }

  public SyzlangException(String message, Throwable cause) {
    super(message, cause);
  }
}
