package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A child process to run to its end. Neither it nor its descendants outlive an interrupt. */
public final class Command {
  private static final Logger LOG = LoggerFactory.getLogger(Command.class);
  private static final int TAIL_LINES = 25;
  private static final int GRACE_SECONDS = 2;

  /** How a command ended, and the last lines that it wrote. */
  public record Result(int exitCode, List<String> tail) {
    public boolean ok() {
      return exitCode == 0;
    }
  }

  private interface Reader<T> {
    T read(InputStream in) throws IOException;
  }

  private final List<String> words;
  private final ProcessBuilder builder = new ProcessBuilder();
  private Consumer<String> listener = line -> {};
  private @Nullable Path log;

  private Command(List<String> words) {
    this.words = List.copyOf(words);
    builder.redirectInput(new File("/dev/null")).environment().put("LC_ALL", "C");
  }

  public static Command of(String... words) {
    return new Command(List.of(words));
  }

  public static Command of(List<String> words) {
    return new Command(words);
  }

  public Command in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Command env(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public Command input(Path file) {
    builder.redirectInput(file.toFile());
    return this;
  }

  /** Drops each variable set so far, inherited or not, whose name fails the test. */
  public Command keepEnv(Predicate<String> byName) {
    builder.environment().keySet().removeIf(byName.negate());
    return this;
  }

  /** Appends the command line and its output to {@code file}. */
  public Command log(Path file) {
    log = file;
    return this;
  }

  /** Hands each line of output to {@code consumer}, on another thread. */
  public Command onLine(Consumer<String> consumer) {
    listener = consumer;
    return this;
  }

  /** Runs with standard output and standard error merged. */
  public Result run() {
    Process process = start(true);
    FutureTask<List<String>> tail = read(process.getInputStream(), this::follow);
    return await(
        process,
        () -> {
          List<String> lines = tail.get();
          return new Result(process.waitFor(), lines);
        });
  }

  /** Runs, and blames a failure on the environment. {@code job} reads like "building QEMU". */
  public void check(String job) {
    Result result = run();
    if (!result.ok()) {
      throw failure(job, result);
    }
  }

  /** Runs, and returns standard output. */
  public String output() {
    return new String(outputBytes(), UTF_8);
  }

  public byte[] outputBytes() {
    Process process = start(false);
    FutureTask<List<String>> tail = read(process.getErrorStream(), this::follow);
    FutureTask<byte[]> output = read(process.getInputStream(), InputStream::readAllBytes);
    Result result = await(process, () -> new Result(process.waitFor(), tail.get()));
    if (!result.ok()) {
      throw failure(words.get(0), result);
    }
    return await(process, output::get);
  }

  private OzzException failure(String job, Result result) {
    return OzzException.environment(
        "%s failed with exit code %d:\n%s\n%sRun `ozz doctor` to check this machine."
            .formatted(
                job,
                result.exitCode(),
                String.join("\n", result.tail()),
                log == null ? "" : "The whole log is " + log + ". "));
  }

  private Process start(boolean merged) {
    List<String> line = new ArrayList<>();
    // The kernel ends the child when this thread dies, even if ozz gets no chance to.
    Tools.find("setpriv")
        .ifPresent(tool -> line.addAll(List.of(tool.toString(), "--pdeathsig", "TERM", "--")));
    line.add(program().toString());
    line.addAll(words.subList(1, words.size()));
    LOG.debug("running {}", String.join(" ", words));
    try {
      return builder.command(line).redirectErrorStream(merged).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path program() {
    String name = words.get(0);
    File folder = builder.directory();
    return Tools.require(
        name.contains("/") && folder != null ? folder.toPath().resolve(name).toString() : name);
  }

  private List<String> follow(InputStream in) throws IOException {
    Deque<String> tail = new ArrayDeque<>();
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        Writer out =
            log == null ? Writer.nullWriter() : Files.newBufferedWriter(log, CREATE, APPEND)) {
      out.write("$ " + String.join(" ", words) + "\n");
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        out.append(line).append('\n').flush();
        listener.accept(line);
        tail.addLast(line);
        if (tail.size() > TAIL_LINES) {
          tail.removeFirst();
        }
      }
    }
    return List.copyOf(tail);
  }

  /** Reads on another thread, because a blocked read ignores interrupts. */
  private static <T> FutureTask<T> read(InputStream in, Reader<T> reader) {
    FutureTask<T> task = new FutureTask<>(() -> reader.read(in));
    Thread thread = new Thread(task, "command-output");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private <T> T await(Process process, Callable<T> outcome) {
    try {
      return outcome.call();
    } catch (InterruptedException e) {
      stop(process);
      throw OzzException.interrupted(e);
    } catch (Exception e) {
      stop(process);
      Throwable cause = e instanceof ExecutionException ? e.getCause() : e;
      if (cause instanceof IOException failure) {
        throw new UncheckedIOException("cannot log the output of " + words.get(0), failure);
      }
      throw new IllegalStateException("cannot follow " + words.get(0), cause);
    }
  }

  /** Asks first, so that make can delete its half-written targets. */
  private static void stop(Process process) {
    List<ProcessHandle> family = new ArrayList<>(List.of(process.toHandle()));
    process.descendants().forEach(family::add);
    family.forEach(ProcessHandle::destroy);
    try {
      process.waitFor(GRACE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    family.stream()
        .flatMap(member -> member.descendants())
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
    family.forEach(ProcessHandle::destroyForcibly);
  }
}
