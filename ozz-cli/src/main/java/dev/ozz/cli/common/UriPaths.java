package dev.ozz.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** File names as the paths of URIs. */
public final class UriPaths {
  private UriPaths() {}

  /** The result is relative, and has no scheme, host, query or fragment. */
  public static String encode(String file) {
    return URLEncoder.encode(file.replaceFirst("^/+", ""), UTF_8)
        .replace("+", "%20")
        .replace("%2F", "/");
  }
}
