package dev.ozz.syzlang.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.type.Descriptions;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HarmfulCallsTest {
  private static final Descriptions CALLS =
      Fixtures.compile(
          """
          mmap(a intptr, b intptr, c intptr, flags intptr)
          mremap(a intptr, b intptr, c intptr, flags intptr)
          mknod(a intptr, mode intptr, dev intptr)
          ioctl(a intptr, cmd intptr)
          syslog(cmd intptr)
          ptrace(request intptr)
          arch_prctl(code intptr)
          init_module(a intptr, size intptr)
          fanotify_mark(a intptr, b intptr, mask intptr)
          sched_setattr(pid intptr, attr ptr[in, attributes])
          attributes {
            size int32
            policy int32
          }
          """,
          Stream.of(
                  "mmap mremap mknod ioctl syslog ptrace arch_prctl init_module fanotify_mark sched_setattr"
                      .split(" "))
              .map(name -> "__NR_" + name + " = 1")
              .toArray(String[]::new));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mmap(0, 0, 0, 2)                    | 0x12)
          mremap(0, 0, 0, 1)                  | 0x3)
          mremap(0, 0, 0, 0)                  | 0x0)
          mknod(0, 0x21ff, 0x101)             | 0x81ff, 0x101)
          mknod(0, 0x21ff, 0x103)             | 0x21ff, 0x103)
          mknod(0, 0x6000, 0x701)             | 0x6000, 0x701)
          mknod(0, 0x6000, 0x801)             | 0x8000, 0x801)
          ioctl(0, 0xffffffffc0045877)        | 0xc0045878)
          syslog(6)                           | (0x9)
          ptrace(0)                           | (0xffffffffffffffff)
          arch_prctl(0x1002)                  | (0x1001)
          init_module(0, 0xffffffffffffffff)  | 0xfffff)
          fanotify_mark(0, 0, 0x30001)        | 0x1)
          sched_setattr(0, &AUTO={8, 1})      | ={0x8})
          """)
  void defusesSeedsToo(String text, String ending) {
    assertThat(Fixtures.parse(CALLS, text).program().lines().get(0)).endsWith(ending);
  }
}
