package dev.ozz.core.vm;

import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The line to the patched QEMU's device; see docs/qemu-scheduler.md. */
final class ControlSocket implements AutoCloseable {
  private static final int LONGEST_ANSWER = 1024;

  private final Path folder;
  private final ServerSocketChannel server;
  private final Selector selector;
  private @Nullable SocketChannel peer;

  ControlSocket() throws IOException {
    folder = Files.createTempDirectory("ozz");
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(path())).configureBlocking(false);
    selector = Selector.open();
  }

  Path path() {
    return folder.resolve("control");
  }

  /** Takes the connection that QEMU made as it started, and leaves no file behind. */
  void accept() throws IOException {
    peer = server.accept();
    FileTrees.delete(folder);
    if (peer != null) {
      peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }
  }

  String ask(String request, Duration limit) throws IOException, InterruptedException {
    SocketChannel socket = peer;
    if (socket == null) {
      throw new IOException("QEMU never connected");
    }
    socket.write(StandardCharsets.US_ASCII.encode(request + "\n"));
    ByteBuffer answer = ByteBuffer.allocate(LONGEST_ANSWER);
    while (answer.position() == 0 || answer.get(answer.position() - 1) != '\n') {
      boolean ready = selector.select(key -> {}, limit.toMillis()) > 0;
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (!ready || !answer.hasRemaining() || socket.read(answer) < 0) {
        throw new IOException("QEMU did not answer '" + request + "'");
      }
    }
    return StandardCharsets.US_ASCII.decode(answer.flip()).toString().strip();
  }

  @Override
  public void close() throws IOException {
    if (peer != null) {
      peer.close();
    }
    selector.close();
    server.close();
    FileTrees.delete(folder);
  }
}
