package dev.ozz.cli.report;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.journal.Journal;
import dev.ozz.core.journal.RunLog;
import dev.ozz.core.journal.SiteMarks;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.vm.TestReport;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A work directory in which every text that a guest or a user controls tries to be more. */
public record SampleWork(Path root, List<String> text) implements SourceFiles {
  public static final String MARKUP =
      "\"'></pre></title><img src=x onerror=alert(1)>]]>&amp;{{id}}[a](b)";
  public static final String HOSTILE = MARKUP + "\033[2J\0" + (char) 0x202e;

  /** How {@link #HOSTILE} must read. */
  public static final String SHOWN = MARKUP + "\\x1b[2J\\x00\\u{202e}";

  public static final String FILE = "drivers/a <b> #?%+.c";

  private static final String CALL =
      """
      {"name":"c","number":0,"writes":[],"arguments":[],"result_slot":-1,"reads":[],
       "async":false,"reruns":0}""";
  private static final String BARRIER =
      """
      {"kind":"store-store","barrier":{"file":FILE,"function":TEXT,"line":2},"fix":"smp_wmb()",
       "fix_is_complete":true,
       "partner":{"kind":"load-load","barrier":{"file":FILE,"function":"take","line":3},
                  "fix":"smp_rmb()","fix_is_complete":true}}""";
  private static final String FINDING =
      """
      {"format":1,"id":"%s","title":TEXT,"other_titles":[TEXT],"signature":TEXT,"function":"take",
       "verdict":"%s","tests_to_trigger":2,"reordering":%s,"calls":["give",TEXT],
       "replays":{"runs":5,"hits":4,"controls":9,"controls_skipped":0},
       "test":{"calls":[0,1],"assumed":{},"first_thread":0,"points":[],"requests":[]},
       "diagram":[
         {"thread":0,"what":"stores, but late","place":{"file":FILE,"function":TEXT,"line":1},
          "source":TEXT},
         {"thread":0,"what":"/* missing smp_wmb() */"},
         {"thread":1,"what":TEXT,"place":{"file":FILE,"function":"take","line":3}}],
       "kernel":{"version":TEXT,"identity":"0","preset":"smoke","config":[],"apply":[],"revert":[],
                 "module":[],"drop_barrier":[TEXT],"scheduler":"qemu"}}""";

  public SampleWork {
    Workdir.at(root).create();
  }

  public SampleWork(Path root) {
    this(root, List.of(HOSTILE, "ready = 1;", "if (ready)", "}"));
  }

  /** The same, on a kernel whose file has one more line at its top. */
  public SampleWork changed() {
    return new SampleWork(root, Stream.concat(Stream.of("/* new */"), text.stream()).toList());
  }

  public Path addFinding(String id, String verdict) {
    Path dir = root.resolve("findings").resolve(id);
    AtomicFiles.write(
        dir.resolve("program.json"), "{\"slots\":0,\"calls\":[%s,%s]}".formatted(CALL, CALL));
    AtomicFiles.write(dir.resolve("program.syz"), HOSTILE);
    AtomicFiles.write(dir.resolve("pattern.litmus"), HOSTILE);
    AtomicFiles.write(dir.resolve("console.log"), HOSTILE + "\n take+0x1/0x9 [m] fs/take.c:41\n");
    AtomicFiles.write(
        dir.resolve("finding.json"),
        FINDING
            .formatted(id, verdict, verdict.equals("reordering") ? BARRIER : "null")
            .replace("FILE", new TextNode(FILE).toString())
            .replace("TEXT", new TextNode(HOSTILE).toString()));
    return dir;
  }

  /** A run that reorders line 1 of {@link #FILE}, covers line 2, and does not reach line 3. */
  public Journal startRun() {
    List<Site> sites =
        Stream.of(1, 2, 3)
            .map(
                line ->
                    new Site(
                        Event.word(line, Event.Kind.STORE, Event.Order.PLAIN),
                        List.of(new Site.Frame(FILE, "give", line)),
                        0))
            .toList();
    SiteMarks marks = new SiteMarks();
    TestReport.Reordering late =
        new TestReport.Reordering(Plan.Action.DELAY_STORE, 0, 1, 1, 2, 0, 0, 1);
    marks.add(new TestReport(1, 1, 0, List.of(late), false));
    RunLog.Setup setup =
        new RunLog.Setup(
            HOSTILE, "smoke", List.of(HOSTILE), "qemu", "tcg", 1, String.valueOf(text.size()));
    return new Journal(Workdir.at(root), setup, SiteTable.of(sites), this, marks);
  }

  @Override
  public Optional<List<String>> lines(String file) {
    return Optional.of(text);
  }

  @Override
  public List<String> fileNames() {
    return List.of(FILE);
  }
}
