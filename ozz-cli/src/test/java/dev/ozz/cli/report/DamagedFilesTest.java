package dev.ozz.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Progress;
import dev.ozz.core.journal.DamagedFiles;
import dev.ozz.core.journal.Sample;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedFilesTest implements Progress {
  private final List<String> notes = new ArrayList<>();

  @TempDir Path dir;

  @Override
  public void note(String message) {
    notes.add(message);
  }

  @Test
  void movesAndNamesWhatIsDamagedAndNothingElse() {
    SampleWork work = new SampleWork(dir);
    work.addFinding("good", "reordering");
    work.startRun().finish(new Sample(1, 1, 1, 1, 1, 1));
    for (String newer : List.of("findings/newer/finding.json", "runs/newer.json")) {
      AtomicFiles.write(dir.resolve(newer), "{\"format\": 2}");
    }
    AtomicFiles.write(dir.resolve("findings/.new-draft/program.syz"), "");
    List<String> sound = FileTrees.files(dir);
    AtomicFiles.write(work.addFinding("cut", "race").resolve("finding.json"), "{\"form");
    FileTrees.delete(work.addFinding("headless", "race").resolve("finding.json"));
    FileTrees.delete(work.addFinding("no-program", "race").resolve("program.json"));
    List<String> logs = List.of("runs/bad.json", "lines/bad.json", "sources/bad.gz");
    logs.forEach(log -> AtomicFiles.write(dir.resolve(log), "\0\0"));

    DamagedFiles.setAsideDamaged(Workdir.at(dir), this);

    assertThat(FileTrees.files(dir))
        .filteredOn(file -> !file.startsWith("corrupt/"))
        .isEqualTo(sound);
    assertThat(FileTrees.files(dir.resolve("corrupt")))
        .containsAll(logs)
        .contains("findings/cut/program.syz", "findings/headless/program.syz");
    assertThat(notes).hasSize(6).anyMatch(note -> note.endsWith("corrupt/findings/no-program"));
  }
}
