package dev.ozz.core.testbed;

import dev.ozz.core.base.Hash;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelModule;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.crash.CrashParser;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.DeferredWork;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Guests;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.text.ProgramParser;
import it.unimi.dsi.fastutil.ints.IntList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A kernel and its guests on paper. In {@link #PROGRAM}, {@code close} publishes two pointers, each
 * with a flag, and {@code fstat} reads them. A test says which jobs crash.
 */
public final class FakeKernel implements Kernel, Guests, Target.Patches {
  public static final long DATA = 1;
  public static final long FLAG = 2;
  public static final long OTHER_DATA = 3;
  public static final long OTHER_FLAG = 4;
  public static final long FIRST_BARRIER_SITE = 20;
  public static final String FIRST_BARRIER = "a.c:20";
  public static final String SECOND_BARRIER = "a.c:21";

  public static final TestProgram PROGRAM =
      TestProgram.of(
          new ProgramParser(DescriptionLoader.embedded(), ProgramParser.Mode.LENIENT)
              .parse("test", "dup(0x3)\nclose(0x4)\nfstat(0x3, 0x0)\n")
              .program());

  private static final List<Event> WRITER =
      List.of(
          event(DATA, Event.Kind.STORE, DATA),
          event(FLAG, Event.Kind.STORE, FLAG),
          event(OTHER_DATA, Event.Kind.STORE, OTHER_DATA),
          event(OTHER_FLAG, Event.Kind.STORE, OTHER_FLAG));
  private static final List<Event> READER =
      List.of(
          event(11, Event.Kind.LOAD, FLAG),
          event(12, Event.Kind.LOAD, DATA),
          event(13, Event.Kind.LOAD, OTHER_FLAG),
          event(14, Event.Kind.LOAD, OTHER_DATA));

  public final List<Job> ran = new ArrayList<>();

  /** The function in which a job crashes, or null. */
  public Function<Job, String> crashesIn = job -> null;

  /** Whether the calls of a job never meet, as on a host that stalls. */
  public Predicate<Job> disturbs = job -> false;

  /** The kernel that has exactly these patches applied. */
  public Function<List<String>, FakeKernel> withPatches = patches -> new FakeKernel();

  private KernelSpec spec = KernelSpec.smoke();

  public FakeKernel applying(Path... patches) {
    spec = spec.withPatches(List.of(), Stream.of(patches).map(Path::toString).toList());
    return this;
  }

  public Target target(String... dropped) {
    return new Target(this, DroppedBarriers.parse(List.of(dropped)), this, this);
  }

  /** Whether the job lets {@code flag} overtake {@code data}, with no barrier inserted between. */
  public static boolean overtakes(Job job, long data, long flag) {
    if (job.pair() == null) {
      return false;
    }
    Plan plan = job.pair().plan();
    return plan.requests().stream().anyMatch(request -> request.site() == data)
        && plan.points().stream()
            .anyMatch(point -> point.site() >= flag && point.site() <= OTHER_FLAG)
        && job.overrides().stream().noneMatch(one -> one.site() > data && one.site() <= flag);
  }

  public static boolean drops(Job job, long site) {
    return job.overrides().contains(new BarrierOverride(site, BarrierOverride.Change.DROP));
  }

  public static boolean calls(Job job, String name) {
    return job.program().calls().stream().anyMatch(call -> call.name().equals(name));
  }

  public static CallPair pair(TestProgram program) {
    return CallPair.of(
        program,
        program.callNames().indexOf("close"),
        program.callNames().indexOf("fstat"),
        Map.of());
  }

  public static Failure failure(String function, long delayed, long switchAfter) {
    return failure(PROGRAM, function, delayed, switchAfter);
  }

  public static Failure failure(
      TestProgram program, String function, long delayed, long switchAfter) {
    Plan plan =
        new Plan(
            0,
            List.of(Plan.Point.after(0, WRITER.get((int) switchAfter - 1))),
            List.of(Plan.Request.delayStoreAt(0, WRITER.get((int) delayed - 1))));
    Crash crash =
        new CrashParser(site -> Optional.empty())
            .parse(crashIn(function, List.of(), TestReport.NONE));
    return Failure.of(crash, new Scenario(pair(program), plan), 1);
  }

  private static Event event(long site, Event.Kind kind, long variable) {
    return new Event(Event.word(site, kind, Event.Order.PLAIN), 1, 64 * variable, 8);
  }

  private static JobResult crashIn(String function, List<CallResult> calls, TestReport report) {
    String console =
        "BUG: KASAN: null-ptr-deref in %s+0x1/0x2\nRead of size 8 at addr 0\n".formatted(function);
    return new JobResult(
        JobResult.Ending.CRASHED,
        calls,
        Map.of(),
        List.of(),
        DeferredWork.NONE,
        report,
        console,
        List.of());
  }

  private JobResult resultOf(Job job) {
    ran.add(job);
    boolean disturbed = job.pair() != null && disturbs.test(job);
    String function = disturbed ? null : crashesIn.apply(job);
    List<CallResult> calls = new ArrayList<>();
    for (ExecutableCall call : job.program().calls()) {
      List<Event> events =
          Map.of("close", WRITER, "fstat", READER).getOrDefault(call.name(), List.of());
      CallResult.Status status =
          call.name().equals(function) ? CallResult.Status.UNFINISHED : CallResult.Status.FINISHED;
      calls.add(
          new CallResult(
              status,
              0,
              0,
              CallResult.Sleep.NONE,
              List.of(),
              IntList.of(),
              List.of(),
              disturbed ? List.of() : events,
              false));
    }
    TestReport report =
        job.pair() == null || disturbed
            ? new TestReport(0, 0, 0, List.of(), disturbed)
            : new TestReport(
                1,
                1,
                0,
                job.pair().plan().requests().stream()
                    .map(
                        one ->
                            new TestReport.Reordering(
                                one.action(), one.thread(), one.site(), 1, 12, 0, 0, 1))
                    .toList(),
                false);
    return function == null
        ? new JobResult(
            JobResult.Ending.SURVIVED,
            calls,
            Map.of(),
            List.of(),
            DeferredWork.NONE,
            report,
            "",
            List.of())
        : crashIn(function, calls, report);
  }

  @Override
  public Guest start() {
    return new Guest() {
      @Override
      public List<JobResult> run(List<Job> jobs) {
        List<JobResult> results = new ArrayList<>();
        for (Job job : jobs) {
          results.add(resultOf(job));
          if (!results.get(results.size() - 1).survived()) {
            break;
          }
        }
        return results;
      }

      @Override
      public void reset() {}

      @Override
      public void close() {}
    };
  }

  @Override
  public SiteTable sites() {
    Stream<Long> barriers =
        Stream.of(20L, 21L).map(site -> Event.word(site, Event.Kind.BARRIER, Event.Order.WMB));
    return SiteTable.of(
        Stream.concat(Stream.concat(WRITER.stream(), READER.stream()).map(Event::word), barriers)
            .map(
                word -> {
                  int line = (int) Event.siteOf(word);
                  Site.Frame frame =
                      line > OTHER_FLAG && line < FIRST_BARRIER_SITE
                          ? new Site.Frame("b.c", "take", line)
                          : new Site.Frame("a.c", line <= FLAG ? "give" : "give_other", line);
                  return new Site(word, List.of(frame), 0);
                })
            .toList());
  }

  @Override
  public String idOf(String patch) {
    return Hash.of(UserFiles.read(Path.of(patch), "patch", 100));
  }

  @Override
  public Target open(List<String> revert, List<String> apply) {
    return withPatches.apply(apply).target();
  }

  @Override
  public Guest startExact() {
    return start();
  }

  @Override
  public int limit() {
    return 1;
  }

  @Override
  public String scheduler() {
    return "qemu";
  }

  @Override
  public String accel() {
    return "tcg";
  }

  @Override
  public Path vmlinux() {
    return Path.of("vmlinux");
  }

  @Override
  public Path initramfs() {
    return vmlinux();
  }

  @Override
  public Path config() {
    return vmlinux();
  }

  @Override
  public String identity() {
    return "paper";
  }

  @Override
  public String version() {
    return "6.12";
  }

  @Override
  public KernelSpec spec() {
    return spec;
  }

  @Override
  public List<KernelModule> modules() {
    return List.of();
  }

  @Override
  public Optional<Path> moduleObject(String name) {
    return Optional.empty();
  }

  @Override
  public Path symbolizer() {
    return Path.of("/bin/false");
  }

  @Override
  public Kernel withModules(List<Path> folders) {
    return this;
  }

  @Override
  public Optional<List<String>> lines(String file) {
    return Optional.empty();
  }

  @Override
  public List<String> fileNames() {
    return List.of();
  }
}
