package dev.ozz.core.search;

import dev.ozz.core.oracle.Failure;
import java.util.ArrayList;
import java.util.List;

/** Keeps the failures of a search whose caller only asks whether there were any. */
public final class FailureList implements PairSearch.Listener {
  private final List<Failure> failures = new ArrayList<>();

  public List<Failure> failures() {
    return failures;
  }

  @Override
  public long tests() {
    return 0;
  }

  @Override
  public void failed(Failure failure) {
    failures.add(failure);
  }
}
