package dev.ozz.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.cli.fuzz.Ozz;
import dev.ozz.cli.report.SampleWork;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.journal.Sample;
import dev.ozz.core.workdir.Workdir;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the server gives out and what it keeps, asked in raw HTTP so that no client tidies up. */
class DashboardServerTest {
  private static final String PRIVATE = "not for the dashboard";
  private static final String SOURCE = FileRow.linkTo(SampleWork.FILE);

  @TempDir Path dir;
  private Path root;
  private DashboardServer server;

  @BeforeEach
  void serve() throws IOException {
    root = dir.resolve("work");
    SampleWork work = new SampleWork(root);
    work.addFinding("one", "reordering");
    work.startRun().finish(new Sample(5000, 1, 1, 1, 1, 1));
    Files.writeString(dir.resolve("private"), PRIVATE);
    Files.writeString(root.resolve("private"), PRIVATE);
    server = new DashboardServer(Workdir.at(root), 0);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private String ask(String request, String host) throws IOException {
    try (Socket socket = new Socket(server.address().getAddress(), server.address().getPort())) {
      String head = request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private String get(String path) throws IOException {
    return ask("GET " + path, "localhost:1234");
  }

  @Test
  void itListensOnLoopbackAndOnlyShows() throws IOException {
    assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
    assertThat(get("/")).startsWith("HTTP/1.1 200").contains("default-src 'none'", "nosniff");
    assertThat(get(SOURCE)).contains("if (ready)");
    assertThat(ask("HEAD /", "127.0.0.1")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\n");
    assertThat(ask("POST /", "127.0.0.1")).startsWith("HTTP/1.1 405");
  }

  @ParameterizedTest
  @ValueSource(strings = {"site.example", "localhost.example", "127.0.0.1.example:80", ""})
  void anotherHostNameGetsNothing(String host) throws IOException {
    assertThat(ask("GET /", host)).startsWith("HTTP/1.1 403").doesNotContain("smp_wmb");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/private",
        "/../private",
        "/source/../private",
        "/source/%2e%2e/%2e%2e/private",
        "/source/%00",
        "/source/Makefile",
        "/findings/../private",
        "/findings/one/../../private",
        "/findings/one/finding.json",
        "/findings/",
        "/frame.html",
        "/Templates.class"
      })
  void noOtherPathIsAPage(String path) throws IOException {
    assertThat(get(path)).startsWith("HTTP/1.1 404").doesNotContain(PRIVATE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"console.log", "program.syz", "pattern.litmus", "finding.json"})
  void aLinkInAFindingIsNotFollowed(String name) throws IOException {
    Path file = root.resolve("findings/one").resolve(name);
    Files.delete(file);
    Files.createSymbolicLink(file, dir.resolve("private"));

    assertThat(get("/findings/one")).startsWith("HTTP/1.1 404");
    assertThat(get("/")).contains("is a link").doesNotContain(PRIVATE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"findings", "findings/one", "runs", "lines", "sources"})
  void aLinkedFolderIsNotFollowed(String name) throws IOException {
    Files.createSymbolicLink(
        root.resolve(name), Files.move(root.resolve(name), dir.resolve("out")));

    assertThat(get(name.equals("sources") ? SOURCE : "/")).contains("is a link");
  }

  @Test
  void aLogCannotNameAnotherFileAsItsSource() throws IOException {
    Path log = FileTrees.children(root.resolve("lines")).get(0);
    Files.writeString(log, Files.readString(log).replaceFirst("[0-9a-f]{32}", "../../private"));

    assertThat(get(SOURCE)).startsWith("HTTP/1.1 404");
    assertThat(get("/")).contains("is damaged");
  }

  @Test
  void aWorkDirectoryWithoutRunsHasItsPages() throws IOException {
    FileTrees.delete(root.resolve("runs"));
    FileTrees.delete(root.resolve("lines"));

    assertThat(get("/")).contains("has left figures", "smp_wmb()");
    assertThat(get("/source")).contains("No run has covered a line yet.");
  }

  @Test
  void theCommandSaysWhyItCannotServe() {
    Ozz taken = Ozz.run("serve", "--workdir", root, "--port", server.address().getPort());

    assertThat(taken.exitCode()).isEqualTo(3);
    assertThat(taken.err()).contains("--port");
    assertThat(Ozz.run("serve", "--workdir", root, "--port", 70_000).exitCode()).isEqualTo(2);
    assertThat(Ozz.run("serve", "--workdir", dir).err()).contains("is not a work directory");
  }
}
