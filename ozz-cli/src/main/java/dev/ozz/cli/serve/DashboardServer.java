package dev.ozz.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.workdir.Workdir;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The dashboard's HTTP side: who may ask, and what a browser may do with the answer. */
final class DashboardServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DashboardServer.class);
  private static final int THREADS = 4;

  /** Any port, so that a tunnel works. Another name would be a web site's, pointed at loopback. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)(?:localhost|127\\.0\\.0\\.1|\\[::1\\])(?::\\d{1,5})?");

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self';"
              + " img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private final Pages pages;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  DashboardServer(Workdir workdir, int port) throws IOException {
    pages = new Pages(workdir);
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    server = HttpServer.create(new InetSocketAddress(loopback, port), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  InetSocketAddress address() {
    return server.getAddress();
  }

  String url() {
    return "http://127.0.0.1:" + address().getPort() + "/";
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Response response = answer(exchange);
      Headers headers = exchange.getResponseHeaders();
      HEADERS.forEach(headers::set);
      headers.set("Allow", "GET, HEAD");
      headers.set("Content-Type", response.type() + "; charset=utf-8");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(response.status(), -1);
        return;
      }
      byte[] body = response.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(response.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Response answer(HttpExchange exchange) {
    List<String> hosts = exchange.getRequestHeaders().getOrDefault("Host", List.of());
    if (hosts.size() != 1 || !OWN_HOST.matcher(hosts.get(0)).matches()) {
      // Bare text, since a page would give the work directory's name to another site.
      return new Response(403, "text/plain", "Open the dashboard as localhost or 127.0.0.1.\n");
    }
    if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
      return pages.error(405, "The dashboard only shows things.");
    }
    try {
      return pages.at(Objects.toString(exchange.getRequestURI().getPath(), ""));
    } catch (OzzException e) {
      return pages.error(500, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      LOG.warn("cannot show a page", e);
      return pages.error(500, "ozz cannot show this page. The log of `ozz serve` says why.");
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
