package dev.ozz.core.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelHeaders;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.syzlang.compiler.ConstantRequest;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.StructType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds descriptions to the headers of the default kernel. */
@Tag("long")
class KernelHeadersTest {
  /**
   * The KVM ones are padded by {@code size[120]}; those of 9P are its packed wire format; the
   * others leave out C's last member.
   */
  private static final Set<String> DESCRIBED_DIFFERENTLY =
      Set.of(
          "drm_syncobj_timeline_wait",
          "drm_syncobj_wait",
          "kvm_svm_nested_state_hdr",
          "kvm_vmx_nested_state_hdr",
          "p9_qid",
          "p9_rstatfs",
          "rdma_ucm_accept",
          "rdma_ucm_connect");

  private static ConstantExtractor extractor;

  private static KernelHeaders headers;
  private static Descriptions syzkaller;

  @BeforeAll
  static void prepareHeaders() throws Exception {
    headers =
        new KernelBuilder(Cache.standard(), Progress.SILENT).plan(KernelSpec.smoke()).headers();
    extractor = new ConstantExtractor(headers, true);
  }

  @AfterAll
  static void releaseHeaders() {
    headers.close();
  }

  private static Path checkout() {
    Path folder = Path.of(System.getProperty("ozz.shared"), "syzkaller");
    assumeTrue(Files.isDirectory(folder), "needs a syzkaller checkout in ../shared");
    return folder;
  }

  @Test
  void embeddedConstantsAreThoseOfTheHeaders() throws Exception {
    List<ConstantRequest> requests =
        ConstantRequest.forFolder(
            Path.of("../ozz-syzlang/src/main/resources/dev/ozz/syzlang/linux"));
    assertThat(requests).hasSize(DescriptionLoader.embeddedWide().files());
    for (ConstantRequest request : requests) {
      assertThat(Path.of(request.description() + ".const"))
          .hasContent(extractor.extract(request).text());
    }
  }

  /** A struct is compared if C has one of its name, with members of the same names and sizes. */
  @Test
  void syzkallersStructsLieAsTheCCompilerSays() throws Exception {
    syzkaller = DescriptionLoader.load(checkout());
    List<String> agreed = new ArrayList<>();
    Map<String, String> differing = new TreeMap<>();
    for (ConstantRequest file : ConstantRequest.forFolder(checkout())) {
      List<StructType> structs = fixedStructsOf(file.description());
      Map<String, Long> facts = measureInC(file, structs);
      for (StructType struct : structs) {
        if (hasSameMembers(struct, facts)) {
          List<Long> ours = new ArrayList<>(List.of(struct.size()));
          List<Long> theirs = new ArrayList<>(List.of(facts.get(struct + "__size")));
          for (int i = 0; i < struct.fields().size(); i++) {
            ours.add(struct.layout(field -> 0).offset(i));
            theirs.add(facts.get(struct + "__offset" + i));
          }
          if (ours.equals(theirs)) {
            agreed.add(struct.name());
          } else {
            differing.put(struct.name(), ours + " in Syzlang, " + theirs + " in C");
          }
        }
      }
    }
    System.out.println(agreed.size() + " structs agree; these differ: " + differing);
    assertThat(agreed).hasSizeGreaterThanOrEqualTo(200);
    assertThat(differing.keySet()).isSubsetOf(DESCRIBED_DIFFERENTLY);
  }

  private static List<StructType> fixedStructsOf(Path file) {
    return syzkaller.composites().stream()
        .filter(type -> type instanceof StructType && !type.isVariable())
        .filter(type -> type.origin().startsWith(file + ":") && !type.name().contains("$"))
        .map(StructType.class::cast)
        .toList();
  }

  private static boolean hasSameMembers(StructType struct, Map<String, Long> facts) {
    return IntStream.range(0, struct.fields().size())
        .allMatch(
            i ->
                facts.getOrDefault(struct + "__size" + i, -1L)
                    == struct.fields().get(i).type().size());
  }

  private static Map<String, Long> measureInC(ConstantRequest file, List<StructType> structs)
      throws Exception {
    Map<String, String> questions = new LinkedHashMap<>();
    for (StructType struct : structs) {
      questions.put(struct + "__size", "sizeof(struct " + struct + ")");
      for (int i = 0; i < struct.fields().size(); i++) {
        String field = struct.fields().get(i).name();
        questions.put(struct + "__size" + i, "sizeof(((struct " + struct + " *)0)->" + field + ")");
        questions.put(
            struct + "__offset" + i, "__builtin_offsetof(struct " + struct + ", " + field + ")");
      }
    }
    ConstantRequest request =
        new ConstantRequest(
            file.description(),
            file.includes(),
            file.includeFolders(),
            questions,
            List.copyOf(questions.keySet()));
    return extractor
        .extract(request)
        .text()
        .lines()
        .filter(line -> line.matches("\\w+ = \\d+"))
        .map(line -> line.split(" = ", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> Long.parseLong(pair[1])));
  }
}
