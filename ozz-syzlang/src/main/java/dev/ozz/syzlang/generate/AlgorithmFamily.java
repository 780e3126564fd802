package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.type.BufferType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A type of the kernel's crypto API, with names that the API builds an algorithm of that type from.
 */
enum AlgorithmFamily {
  HASH(
      "sha256",
      "sha1",
      "sha512",
      "md5",
      "crc32c",
      "sha3-256",
      "hmac(sha256)",
      "hmac(sha1)",
      "cmac(aes)",
      "xcbc(aes)",
      "digest_null"),
  SKCIPHER(
      "cbc(aes)",
      "ecb(aes)",
      "ctr(aes)",
      "xts(aes)",
      "cts(cbc(aes))",
      "chacha20",
      "cbc(des3_ede)",
      "cryptd(cbc(aes))",
      "ecb(cipher_null)"),
  AEAD(
      "gcm(aes)",
      "ccm(aes)",
      "rfc4106(gcm(aes))",
      "rfc4309(ccm(aes))",
      "rfc7539(chacha20,poly1305)",
      "authenc(hmac(sha256),cbc(aes))",
      "pcrypt(gcm(aes))"),
  RNG("stdrng", "jitterentropy_rng", "drbg_nopr_hmac_sha512");

  /** A field this short holds the type, as in {@code struct sockaddr_alg}. */
  private static final int LONGEST_TYPE_FIELD = 16;

  @SuppressWarnings("ImmutableEnumChecker") // List.of() is immutable.
  private final List<String> names;

  AlgorithmFamily(String... names) {
    this.names = List.of(names);
  }

  /** The family that a struct's name mentions, or else any. */
  static AlgorithmFamily of(String struct, RandomChoices choices) {
    return Stream.of(values())
        .filter(family -> struct.contains(family.typeName()))
        .findFirst()
        .orElseGet(() -> choices.pick(List.of(values())));
  }

  Value.Data fill(BufferType field, RandomChoices choices) {
    String text = field.length().max() <= LONGEST_TYPE_FIELD ? typeName() : choices.pick(names);
    return new Value.Data(field, text + (field.terminated() ? "\0" : ""));
  }

  private String typeName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
