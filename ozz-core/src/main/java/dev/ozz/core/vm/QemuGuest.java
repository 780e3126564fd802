package dev.ozz.core.vm;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.model.BarrierOverride;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A guest that outlives its crashes: from a snapshot where QEMU has them, else by a new boot. */
final class QemuGuest implements Guest {
  private static final Logger LOG = LoggerFactory.getLogger(QemuGuest.class);
  private static final Duration BOOT_LIMIT = Duration.ofMinutes(5);
  private static final int TRIES = 3;

  private final Machine machine;
  private final List<BarrierOverride> dropped;
  private @Nullable BootedMachine booted;
  private boolean used;

  private interface Attempt<T> {
    T on(BootedMachine running) throws QemuFault, IOException, InterruptedException;
  }

  QemuGuest(Machine machine, List<BarrierOverride> dropped) {
    this.machine = machine;
    this.dropped = dropped;
  }

  @Override
  public List<JobResult> run(List<Job> jobs) {
    return run(jobs, Sampler.NONE);
  }

  @Override
  public List<JobResult> run(List<Job> jobs, Sampler sampler) {
    List<JobResult> results = new ArrayList<>();
    while (results.size() < jobs.size()) {
      List<Job> rest = jobs.subList(results.size(), jobs.size());
      results.addAll(persist(running -> runBatch(running, rest, sampler)));
      if (!results.get(results.size() - 1).survived()) {
        recover();
        break;
      }
      if (booted != null && booted.isUnusable()) {
        recover();
      }
    }
    return results;
  }

  private List<JobResult> runBatch(BootedMachine running, List<Job> jobs, Sampler sampler)
      throws QemuFault, InterruptedException {
    used = true;
    return running.run(jobs, dropped, sampler);
  }

  /** The booted machine, for callers that measure it. */
  BootedMachine booted() {
    return persist(running -> running);
  }

  /** Boots if need be, and again if QEMU fails, until it is plain that it will keep failing. */
  private <T> T persist(Attempt<T> attempt) {
    for (int tries = 1; ; tries++) {
      try {
        if (booted == null) {
          booted = BootedMachine.boot(machine, BOOT_LIMIT);
          used = false;
        }
        return attempt.on(booted);
      } catch (QemuFault | IOException e) {
        close();
        if (tries == TRIES) {
          throw OzzException.environment(
              e.getMessage() + "\nThis happened " + TRIES + " times in a row. Run `ozz doctor`.",
              e);
        }
        LOG.warn("replacing a guest: {}", e.getMessage());
      } catch (InterruptedException e) {
        close();
        throw OzzException.interrupted(e);
      }
    }
  }

  private void recover() {
    if (booted == null || !machine.patched()) {
      close();
      return;
    }
    try {
      booted.restore();
      used = false;
    } catch (QemuFault | IOException e) {
      LOG.debug("the guest will boot again", e);
      close();
    } catch (InterruptedException e) {
      close();
      throw OzzException.interrupted(e);
    }
  }

  @Override
  public void reset() {
    if (used) {
      recover();
    }
  }

  @Override
  public void close() {
    if (booted != null) {
      booted.close();
      booted = null;
    }
  }
}
