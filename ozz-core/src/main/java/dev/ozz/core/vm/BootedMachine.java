package dev.ozz.core.vm;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.model.BarrierOverride;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One boot of a machine. */
final class BootedMachine implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(25);
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(30);

  /** A job may take this many boots' time, so that a slow host alone makes no finding. */
  private static final int BOOTS_OF_PATIENCE = 15;

  private static final Pattern OWN_FAULT =
      Pattern.compile("Kernel panic - not syncing: ozz failed: (.*)");

  private final QemuProcess qemu;
  private final ControlSocket control;
  private final Channel channel;
  private final Duration bootTime;
  private final boolean exact;
  private Batch.@Nullable Last last;

  private BootedMachine(
      QemuProcess qemu, ControlSocket control, Channel channel, Duration bootTime, boolean exact) {
    this.exact = exact;
    this.qemu = qemu;
    this.control = control;
    this.channel = channel;
    this.bootTime = bootTime;
  }

  static BootedMachine boot(Machine machine, Duration limit)
      throws QemuFault, IOException, InterruptedException {
    long start = System.nanoTime();
    ControlSocket control = new ControlSocket();
    QemuProcess qemu = null;
    BootedMachine booted = null;
    try {
      qemu = QemuProcess.start(machine.command(control.path()));
      while (qemu.doorbells() == 0) {
        if (qemu.ended()) {
          throw qemu.fault("QEMU ended before the guest had booted");
        }
        if (System.nanoTime() - start > limit.toNanos()) {
          throw qemu.fault("the guest did not boot in " + limit.toSeconds() + " s");
        }
        qemu.await(POLL);
      }
      control.accept();
      Path memory = qemu.memoryFile().orElse(null);
      if (memory == null) {
        throw qemu.fault("the guest's memory cannot be found");
      }
      Channel channel = Channel.map(memory, machine.channelBase());
      if (channel.acquire(Protocol.CHANNEL_STATE) != Protocol.STATE_IDLE) {
        channel.close();
        refuseOwnFault(qemu.console().text());
        throw qemu.fault("the kernel crashed while it booted");
      }
      booted = new BootedMachine(qemu, control, channel, since(start), machine.exact());
      return booted;
    } finally {
      if (booted == null) {
        if (qemu != null) {
          qemu.close();
        }
        control.close();
      }
    }
  }

  private static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private static void refuseOwnFault(String console) {
    Matcher fault = OWN_FAULT.matcher(console);
    if (fault.find()) {
      throw OzzException.environment(
          "the guest cannot run ozz: "
              + Text.line(fault.group(1))
              + ". Check the --config and --module flags; if there are none, report it to ozz.");
    }
  }

  private Duration patience() {
    Duration scaled = bootTime.multipliedBy(BOOTS_OF_PATIENCE);
    return scaled.compareTo(LEAST_PATIENCE) > 0 ? scaled : LEAST_PATIENCE;
  }

  /** Runs as many of the jobs as fit one batch, and at least one. */
  List<JobResult> run(List<Job> jobs, List<BarrierOverride> overrides, Sampler sampler)
      throws QemuFault, InterruptedException {
    if (channel.acquire(Protocol.CHANNEL_STATE) == Protocol.STATE_CRASHED) {
      throw diedWhileIdle();
    }
    qemu.console().clear();
    long doorbells = qemu.doorbells();
    Batch batch = Batch.write(channel, jobs, overrides, last);
    qemu.ring();

    JobResult.Ending ending = await(batch, doorbells, sampler);
    String console = ending == JobResult.Ending.SURVIVED ? "" : qemu.console().text();
    refuseOwnFault(console);
    List<JobResult> results = batch.results(ending, console);
    if (results.isEmpty()) {
      throw diedWhileIdle();
    }
    int end = results.size() - 1;
    // Resuming from a set-up takes other instructions than running it.
    last = exact ? null : new Batch.Last(jobs.get(end), results.get(end));
    return results;
  }

  /** Some delayed effect of an earlier batch is the cause, and only the console tells which. */
  private QemuFault diedWhileIdle() {
    return qemu.fault("the guest died while it had nothing to do");
  }

  private JobResult.Ending await(Batch batch, long doorbellsBefore, Sampler sampler)
      throws QemuFault, InterruptedException {
    int started = 0;
    // Counted in polls, so that time in which ozz itself was stopped does not count.
    long pollsLeft = patience().dividedBy(POLL);
    while (pollsLeft-- > 0) {
      qemu.await(POLL);
      boolean rung = qemu.doorbells() > doorbellsBefore;
      int nowStarted = batch.started();
      long state = channel.acquire(Protocol.CHANNEL_STATE);
      if (rung && state == Protocol.STATE_CRASHED) {
        return JobResult.Ending.CRASHED;
      }
      if (rung && nowStarted > 0 && (state == Protocol.STATE_IDLE || isUnusable())) {
        return JobResult.Ending.SURVIVED;
      }
      if (qemu.ended()) {
        if (qemu.guestReset()) {
          return JobResult.Ending.CRASHED;
        }
        throw qemu.fault("QEMU ended in the middle of a run");
      }
      batch.sample(sampler, POLL);
      if (nowStarted > started) {
        started = nowStarted;
        pollsLeft = patience().dividedBy(POLL);
      }
    }
    return JobResult.Ending.HUNG;
  }

  /** Whether the last job has left a task that cannot be killed. */
  boolean isUnusable() {
    return channel.acquire(Protocol.CHANNEL_STATE) == Protocol.STATE_UNUSABLE;
  }

  /** Goes back to the snapshot taken after boot, from any state. Needs the patched QEMU. */
  void restore() throws QemuFault, IOException, InterruptedException {
    Batch.withdraw(channel);
    channel.release(Protocol.CHANNEL_STATE, Protocol.STATE_BUSY);
    long doorbells = qemu.doorbells();
    String answer = ask("restore");
    long start = System.nanoTime();
    while (qemu.doorbells() == doorbells
        || channel.acquire(Protocol.CHANNEL_STATE) != Protocol.STATE_IDLE) {
      if (!answer.startsWith("ok") || qemu.ended() || since(start).compareTo(patience()) > 0) {
        throw qemu.fault("the guest did not come back from its snapshot: " + Text.line(answer));
      }
      qemu.await(POLL);
    }
  }

  String ask(String request) throws IOException, InterruptedException {
    return control.ask(request, patience());
  }

  Duration bootTime() {
    return bootTime;
  }

  long pid() {
    return qemu.pid();
  }

  @Override
  public void close() {
    qemu.close();
    channel.close();
    try {
      control.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
