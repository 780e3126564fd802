package dev.ozz.core.qemu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The patched QEMU, running one scenario of the bare guest. */
final class TestMachine implements AutoCloseable {
  static final String CHANNEL = "channel-base=0x8000000,channel-size=0x100000";

  /** Only so that a hang fails the test. */
  private static final int PATIENCE_MINUTES = 5;

  private static final String MACHINE =
      "-M microvm,acpi=off,pic=on,pit=on,rtc=on,isa-serial=on,x-option-roms=on,memory-backend=ram"
          + " -m 256M -object memory-backend-memfd,id=ram,size=256M,share=on -smp 2,sockets=2"
          + " -nodefaults -no-reboot -display none -serial stdio"
          + " -rtc clock=vm,base=2024-01-01T00:00:00"
          + " -sandbox on,obsolete=deny,elevateprivileges=deny,spawn=deny,resourcecontrol=deny";

  private final Process process;
  private final BufferedReader console;
  private final SocketChannel control;
  private final BufferedReader replies;

  TestMachine(Path guest, String scenario, Mode mode) throws IOException {
    Path socket = guest.resolveSibling("control");
    List<String> words = commandLine(mode, CHANNEL + ",control=control");
    words.addAll(List.of("-kernel", guest.toString(), "-append", scenario));
    words.addAll(List.of("-chardev", "socket,id=control,path=" + socket));
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket));
      process = new ProcessBuilder(words).redirectErrorStream(true).start();
      control = accept(server, process);
    } finally {
      Files.deleteIfExists(socket);
    }
    console = process.inputReader(UTF_8);
    replies = new BufferedReader(Channels.newReader(control, UTF_8));
  }

  static List<String> commandLine(Mode mode, String deviceOptions) {
    PatchedQemu qemu = new QemuBuilder(Cache.standard(), Progress.SILENT).build();
    List<String> words = new ArrayList<>();
    words.addAll(List.of(qemu.binary().toString(), "-L", qemu.firmware().toString()));
    words.addAll(List.of((MACHINE + " " + mode.options).split(" ")));
    words.addAll(List.of("-device", "ozz-scheduler," + deviceOptions));
    return words;
  }

  private static SocketChannel accept(ServerSocketChannel server, Process process)
      throws IOException {
    CompletableFuture.delayedExecutor(PATIENCE_MINUTES, TimeUnit.MINUTES)
        .execute(process::destroyForcibly);
    server.configureBlocking(false);
    while (process.isAlive()) {
      SocketChannel connection = server.accept();
      if (connection != null) {
        return connection;
      }
      LockSupport.parkNanos(1_000_000);
    }
    throw new IOException(new String(process.getInputStream().readAllBytes(), UTF_8));
  }

  String nextLine() throws IOException {
    String line = console.readLine();
    assertThat(line).as("the next line of a QEMU that should be running").isNotNull();
    return line;
  }

  /** What the guest reports from now until its scenario ends. */
  Transcript finish() throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line = nextLine(); !line.equals("end 0"); line = nextLine()) {
      lines.add(line);
    }
    return new Transcript(lines);
  }

  void type(String text) throws IOException {
    process.getOutputStream().write(text.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  void send(String text) throws IOException {
    control.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  String reply() throws IOException {
    return replies.readLine();
  }

  String ask(String command) throws IOException {
    send(command + "\n");
    return reply();
  }

  long residentKilobytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
        .filter(line -> line.startsWith("RssAnon:") || line.startsWith("RssShmem:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  /** Closes the control connection, and returns QEMU's exit code. */
  int hangUp() throws IOException, InterruptedException {
    control.close();
    return process.waitFor();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    control.close();
  }
}
