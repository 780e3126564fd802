package dev.ozz.cli.serve;

/** An answer to a request. */
record Response(int status, String type, String body) {
  static Response ok(String type, String body) {
    return new Response(200, type, body);
  }
}
