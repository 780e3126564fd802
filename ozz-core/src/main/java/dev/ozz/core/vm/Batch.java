package dev.ozz.core.vm;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.TestThread;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs laid out in the channel, as many of those asked for as fit. */
final class Batch {
  private static final int MOST_JOBS = 1024;

  /** These make no difference to the calls before a pair. */
  private static final int FLAGS_OF_THE_PAIR = Protocol.JOB_PROFILE | Protocol.JOB_PAIR_ONLY;

  private final Channel channel;
  private final List<BarrierOverride> everywhere;
  private final @Nullable Last before;
  private final List<Entry> entries = new ArrayList<>();
  private int free = Protocol.JOBS_OFFSET + MOST_JOBS * Protocol.SIZEOF_JOB;

  private record Span(int offset, int bytes) {}

  private record Entry(Job job, Span script, Span outputs, Span overrides, int result) {}

  /** The last job of a batch, whose set-up the next batch may share. */
  record Last(Job job, JobResult result) {}

  private Batch(Channel channel, List<BarrierOverride> everywhere, @Nullable Last before) {
    this.channel = channel;
    this.before = before;
    this.everywhere = everywhere;
  }

  /** Writes the jobs and publishes them; only the doorbell is left to ring. */
  static Batch write(
      Channel channel, List<Job> jobs, List<BarrierOverride> everywhere, @Nullable Last before) {
    withdraw(channel);
    Batch batch = new Batch(channel, everywhere, before);
    for (Job job : jobs) {
      if (batch.entries.size() == MOST_JOBS || !batch.add(job)) {
        break;
      }
    }
    channel.release(Protocol.CHANNEL_JOBS, batch.entries.size());
    return batch;
  }

  /** Leaves the guest nothing to do. */
  static void withdraw(Channel channel) {
    channel.release(Protocol.CHANNEL_JOBS, 0);
    channel.release(Protocol.CHANNEL_STARTED, 0);
    channel.clear(Protocol.CHANNEL_LANE_USED, Protocol.SIZEOF_CHANNEL - Protocol.CHANNEL_LANE_USED);
  }

  /** How many jobs the guest has begun. */
  int started() {
    return (int) Math.max(0, Math.min(channel.acquire(Protocol.CHANNEL_STARTED), entries.size()));
  }

  void sample(Sampler sampler, Duration interval) {
    int count = started();
    if (count > 0) {
      Entry entry = entries.get(count - 1);
      int call = new ResultReader(channel, entry.job(), entry.result()).currentCall();
      sampler.caught(entry.job(), call, interval);
    }
  }

  /** The results of the jobs begun, of which the last ended as given. */
  List<JobResult> results(JobResult.Ending last, String console) {
    List<JobResult> results = new ArrayList<>();
    int count = started();
    JobResult previous = before == null ? null : before.result();
    for (Entry entry : entries.subList(0, count)) {
      boolean survived = results.size() < count - 1 || last == JobResult.Ending.SURVIVED;
      ResultReader reader = new ResultReader(channel, entry.job(), entry.result());
      previous =
          reader.read(
              survived ? JobResult.Ending.SURVIVED : last, survived ? "" : console, previous);
      results.add(previous);
    }
    return results;
  }

  private boolean add(Job job) {
    Entry previous = entries.isEmpty() ? null : entries.get(entries.size() - 1);
    Entry sameScript = previous != null && sameScript(previous.job(), job) ? previous : null;
    Span script = sameScript != null ? sameScript.script() : place(JobEncoder.script(job));
    Span outputs = sameScript != null ? sameScript.outputs() : place(JobEncoder.outputs(job));
    List<BarrierOverride> barriers = overridesOf(job);
    Span overrides =
        previous != null && overridesOf(previous.job()).equals(barriers)
            ? previous.overrides()
            : place(JobEncoder.overrides(barriers));
    Job.Pair pair = job.pair();
    Span plan = pair == null ? new Span(0, 0) : place(JobEncoder.plan(pair.plan()));
    Span pieces = pair == null ? plan : place(JobEncoder.pieces(pair));
    Span result = reserve(ResultReader.bytes(job));
    if (script == null
        || outputs == null
        || overrides == null
        || plan == null
        || pieces == null
        || result == null) {
      return false;
    }
    ResultReader.clear(channel, job, result.offset());

    Job last = previous != null ? previous.job() : before != null ? before.job() : null;
    boolean sameSetUp = last != null && sharesSetUp(last, job);
    int at = Protocol.JOBS_OFFSET + entries.size() * Protocol.SIZEOF_JOB;
    channel.put(at + Protocol.JOB_FLAGS, flags(job) | (sameSetUp ? Protocol.JOB_SAME_SET_UP : 0));
    channel.put(at + Protocol.JOB_SCRIPT, script.offset());
    channel.put(at + Protocol.JOB_SCRIPT_BYTES, script.bytes());
    channel.put(at + Protocol.JOB_PLAN, plan.offset());
    channel.put(at + Protocol.JOB_PIECES, pieces.offset());
    channel.put(at + Protocol.JOB_OVERRIDES, overrides.offset());
    channel.put(at + Protocol.JOB_OVERRIDE_COUNT, barriers.size());
    channel.put(at + Protocol.JOB_RESULT, result.offset());
    channel.put(at + Protocol.JOB_PATIENCE_MS, job.patience().toMillis());
    channel.put(at + Protocol.JOB_OUTPUTS, outputs.offset());
    channel.put(at + Protocol.JOB_OUTPUT_COUNT, outputs.bytes() / Protocol.SIZEOF_OUTPUT);
    return entries.add(new Entry(job, script, outputs, overrides, result.offset()));
  }

  private List<BarrierOverride> overridesOf(Job job) {
    return job.options().contains(Job.Option.ONLY_OWN_OVERRIDES)
        ? job.overrides()
        : Stream.concat(everywhere.stream(), job.overrides().stream()).toList();
  }

  private static boolean sharesSetUp(Job last, Job job) {
    return job.pair() != null
        && !job.options().contains(Job.Option.OWN_SET_UP)
        && (flags(last) | FLAGS_OF_THE_PAIR) == (flags(job) | FLAGS_OF_THE_PAIR)
        && last.patience().equals(job.patience())
        && sameScript(last, job);
  }

  private static boolean sameScript(Job a, Job b) {
    return a.program().equals(b.program())
        && a.order().equals(b.order())
        && a.assumed().equals(b.assumed())
        && a.options().contains(Job.Option.KEEP_PROCESS)
            == b.options().contains(Job.Option.KEEP_PROCESS)
        && threadsOf(a).equals(threadsOf(b));
  }

  private static List<TestThread> threadsOf(Job job) {
    Job.Pair pair = job.pair();
    return pair == null ? List.of() : List.of(pair.first(), pair.second());
  }

  private static long flags(Job job) {
    long flags = 0;
    for (Job.Option option : job.options()) {
      flags |=
          switch (option) {
            case COVERAGE -> Protocol.JOB_COVERAGE;
            case COMPARISONS -> Protocol.JOB_COMPARISONS;
            case PROFILE -> Protocol.JOB_PROFILE;
            case STACKS -> Protocol.JOB_STACKS;
            case KEEP_PROCESS -> Protocol.JOB_KEEP_PROCESS;
            case PAIR_ONLY -> Protocol.JOB_PAIR_ONLY;
            case OWN_STACK -> Protocol.JOB_OWN_STACK;
            case AWAIT_TIMERS -> Protocol.JOB_AWAIT_TIMERS;
            case LATER -> Protocol.JOB_LATER;
            case PROMPT_TIMERS -> Protocol.JOB_PROMPT_TIMERS;
            case HURRIED -> Protocol.JOB_HURRIED;
            case OWN_SET_UP, ONLY_OWN_OVERRIDES -> 0;
          };
    }
    return flags;
  }

  private @Nullable Span place(long[] words) {
    Span span = reserve(words.length * Long.BYTES);
    if (span != null) {
      channel.put(span.offset(), words);
    }
    return span;
  }

  private @Nullable Span reserve(int bytes) {
    if (bytes > Protocol.LANES_OFFSET - free) {
      return null;
    }
    free += bytes;
    return new Span(free - bytes, bytes);
  }
}
