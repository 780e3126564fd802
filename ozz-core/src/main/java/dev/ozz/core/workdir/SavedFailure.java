package dev.ozz.core.workdir;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.report.SilentBug;
import dev.ozz.syzlang.exec.Executable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A failure without a verdict, as {@code unjudged/NAME.json} holds it.
 *
 * @param kernel the key of the kernel that it was seen on, with the barriers that every run lacked
 * @param dropped the barriers that this run lacked besides
 * @param test null if the program ran in order
 */
public record SavedFailure(
    String kernel,
    List<String> dropped,
    Crash crash,
    @Nullable SilentBug silent,
    long tests,
    String program,
    List<String> calls,
    Executable executable,
    @Nullable SavedTest test) {}
