package dev.ozz.cli.serve;

import dev.ozz.core.base.Text;

/** An answer to a request. */
record Response(int status, String type, String body) {
  static Response ok(String type, String body) {
    return new Response(200, type, body);
  }

  static Response refusal(int status, String why) {
    return new Response(status, "text/plain", Text.clean(why) + "\n");
  }
}
