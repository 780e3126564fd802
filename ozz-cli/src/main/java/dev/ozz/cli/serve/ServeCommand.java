package dev.ozz.cli.serve;

import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.workdir.Workdir;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ozz serve}. */
@Command(name = "serve", description = "Show a live or finished run in a browser, on loopback.")
public final class ServeCommand extends OzzCommand {
  private static final int USUAL_PORT = 8750;
  private static final int MAX_PORT = 65_535;

  @Mixin private WorkdirOption workdirOption = new WorkdirOption();

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "0 is any free port. Default: " + USUAL_PORT + ", or any if that is taken.")
  private @Nullable Integer port;

  @Override
  public Integer call() {
    if (port != null && (port < 0 || port > MAX_PORT)) {
      throw OzzException.badInput("--port " + port + " is no port. Give one from 0 to 65535.");
    }
    Workdir workdir = workdirOption.openExisting();
    try (DashboardServer server = listen(workdir)) {
      if (json()) {
        printJson(Map.of("url", server.url()));
      } else {
        out().println(server.url());
      }
      progress().note("Serving " + Text.line(workdir.root().toString()) + " until Ctrl-C.");
      new CountDownLatch(1).await();
      throw new AssertionError("nothing counts the latch down");
    } catch (IOException e) {
      throw OzzException.environment(
          "cannot listen on 127.0.0.1: %s. Name another port with --port, or 0 for any."
              .formatted(e.getMessage()),
          e);
    } catch (InterruptedException e) {
      throw OzzException.interrupted(e);
    }
  }

  private DashboardServer listen(Workdir workdir) throws IOException {
    if (port != null) {
      return new DashboardServer(workdir, port);
    }
    try {
      return new DashboardServer(workdir, USUAL_PORT);
    } catch (IOException taken) {
      return new DashboardServer(workdir, 0);
    }
  }
}
