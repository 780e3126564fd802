package dev.ozz.syzlang.extract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.compiler.ConstantRequest;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.testing.Fixtures;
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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds descriptions to the UAPI headers of Debian's Linux 6.12. */
@Tag("long")
class KernelHeadersTest {
  private static final Path TARBALL = Path.of("/usr/src/linux-source-6.12.tar.xz");

  /** The KVM ones are padded by {@code size[120]}; the others leave out C's last member. */
  private static final Set<String> DESCRIBED_DIFFERENTLY =
      Set.of(
          "drm_syncobj_timeline_wait",
          "drm_syncobj_wait",
          "kvm_svm_nested_state_hdr",
          "kvm_vmx_nested_state_hdr",
          "rdma_ucm_accept",
          "rdma_ucm_connect");

  private static ConstantExtractor extractor;

  @BeforeAll
  static void unpackHeaders(@TempDir Path tree, @TempDir Path scratch) throws Exception {
    assumeTrue(Files.exists(TARBALL), "install linux-source-6.12");
    List<String> tar = new ArrayList<>(List.of("tar", "xf", TARBALL.toString(), "--wildcards"));
    tar.addAll(List.of("--strip-components=1", "*/include/uapi", "*/syscall_64.tbl"));
    assertThat(new ProcessBuilder(tar).directory(tree.toFile()).start().waitFor()).isZero();
    extractor = new ConstantExtractor(new UapiHeaders(tree, scratch, "gcc"));
  }

  @Test
  void embeddedConstantsAreThoseOfTheHeaders() throws Exception {
    List<ConstantRequest> requests =
        ConstantRequest.forFolder(Path.of("src/main/resources/dev/ozz/syzlang/linux"));
    assertThat(requests).hasSize(DescriptionLoader.embeddedFull().files());
    for (ConstantRequest request : requests) {
      assertThat(Path.of(request.description() + ".const"))
          .hasContent(extractor.extract(request).text());
    }
  }

  /** A struct is compared if C has one of its name, with members of the same names and sizes. */
  @Test
  void syzkallersStructsLieAsTheCCompilerSays() throws Exception {
    List<String> agreed = new ArrayList<>();
    Map<String, String> differing = new TreeMap<>();
    for (ConstantRequest file : ConstantRequest.forFolder(Fixtures.shared("syzkaller"))) {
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
    return Fixtures.syzkaller().composites().stream()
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
    List<String> headers = new ArrayList<>();
    for (String header : structs.isEmpty() ? List.<String>of() : file.includes()) {
      headers.add(header);
      if (!compiles(file, headers)) {
        headers.remove(headers.size() - 1);
      }
    }
    ConstantRequest request =
        new ConstantRequest(
            file.description(), headers, List.of(), questions, List.copyOf(questions.keySet()));
    return extractor
        .extract(request)
        .text()
        .lines()
        .filter(line -> line.matches("\\w+ = \\d+"))
        .map(line -> line.split(" = ", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> Long.parseLong(pair[1])));
  }

  /** Descriptions also name headers that are internal to the kernel, or newer than this one. */
  private static boolean compiles(ConstantRequest file, List<String> headers) throws Exception {
    try {
      extractor.extract(
          new ConstantRequest(file.description(), headers, List.of(), Map.of(), List.of()));
      return true;
    } catch (SyzlangException e) {
      return false;
    }
  }
}
