package dev.ozz.cli.common;

import dev.ozz.core.kernel.DroppedBarriers;
import dev.ozz.core.kernel.Kernel;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.vm.Guests;
import java.util.List;

/** What a command tests: a kernel, the barriers dropped from it, and guests that run it so. */
public record Target(
    Kernel kernel, DroppedBarriers barriers, List<BarrierOverride> dropped, Guests guests) {}
