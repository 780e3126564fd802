package dev.ozz.syzlang.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.Syscall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BorrowingTest {
  @TempDir Path driver;
  @TempDir Path other;

  @BeforeEach
  void describeADriver() throws IOException {
    Files.writeString(
        driver.resolve("lamp.txt"),
        """
        resource fd_lamp[fd]
        open$lamp(path ptr[in, string["/dev/lamp"]], how flags[open_flags], mode flags[open_mode]) fd_lamp
        write$lamp(fd fd_lamp, key buffer[in], size len[key])
        """);
    Files.writeString(driver.resolve("lamp.txt.const"), "__NR_open = 2\n__NR_write = 1\n");
  }

  @Test
  void aFolderTakesOnlyTheTypesThatItLacks() {
    Descriptions alone = DescriptionLoader.load(driver);
    assertThat(alone.calls()).extracting(Syscall::name).containsExactly("open$lamp", "write$lamp");
    assertThat(alone.resources()).extracting(Resource::name).containsExactly("fd", "fd_lamp");
  }

  @Test
  void builtinAddsTheEmbeddedCallsAndYieldsToTheUsersNames() throws IOException {
    Files.writeString(other.resolve("own.txt"), "resource fd[int32]: -1, -7\nclose(fd fd_lamp)\n");
    Descriptions all = DescriptionLoader.load(List.of(driver, DescriptionLoader.BUILTIN, other));
    assertThat(all.calls())
        .extracting(Syscall::name)
        .contains("open$lamp", "poll")
        .containsOnlyOnce("close");
    assertThat(all.resources())
        .filteredOn(one -> one.name().equals("fd"))
        .singleElement()
        .satisfies(fd -> assertThat(fd.specialValues()).contains(-7L));
  }

  @Test
  void aNameThatBreaksTheEmbeddedCallsIsBlamedOnTheUsersFolder() throws IOException {
    Files.writeString(other.resolve("own.txt"), "type iovec[A, B] int32\n");
    assertThatThrownBy(() -> DescriptionLoader.load(List.of(other, DescriptionLoader.BUILTIN)))
        .hasMessageContainingAll(other.toString(), "leave out builtin", "iovec");
  }

  @Test
  void aDriverGoesOnTopOfSyzkallersDescriptions() {
    assertThat(DescriptionLoader.load(List.of(Fixtures.shared("syzkaller"), driver)).calls())
        .extracting(Syscall::name)
        .contains("open$lamp", "bind$alg");
  }

  @Test
  void twoFoldersMayNotDeclareOneName() throws IOException {
    Files.writeString(other.resolve("own.txt"), "resource fd_lamp[int32]\n");
    assertThatThrownBy(() -> DescriptionLoader.load(List.of(driver, other)))
        .hasMessageContainingAll("lamp.txt:1", "own.txt:1");
  }
}
