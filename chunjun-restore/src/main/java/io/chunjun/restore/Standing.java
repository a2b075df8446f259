package io.chunjun.restore;

import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.follow.Overlap;
import io.chunjun.core.json.Json;

/** How far a followed table has come. */
public sealed interface Standing {
  Json json();

  /** What a copy does with the rows that its target has. */
  enum Merge {
    REPLACE,
    UPSERT,
    APPEND
  }

  /**
   * It must be copied.
   *
   * @param exact whether the copy must be of one position, even if that is slower
   */
  record Stale(Merge merge, boolean exact) implements Standing {
    @Override
    public Json json() {
      return new Json().with("state", "stale").with("merge", merge.name()).with("exact", exact);
    }
  }

  /**
   * It is being copied.
   *
   * @param id names its splits in the ledger
   * @param into its target, or the table that takes the rows until all are there
   * @param prepared whether that table has got the values that only the target had
   */
  record Copying(Stale why, String id, String into, SplitPlan plan, boolean prepared)
      implements Standing {
    @Override
    public Json json() {
      return why.json()
          .with("state", "copying")
          .with("id", id)
          .with("into", into)
          .with("splits", plan.splits())
          .with("stable", plan.stable())
          .with("prepared", prepared);
    }
  }

  /** What is known of a target's rows. */
  enum Rows {
    /** It has only those that have changed since the job began. */
    SOME,
    ALL,
    /** It has all, and has had some. */
    ALL_AND_ANY
  }

  /** Its changes are applied. */
  record Following(Overlap overlap, Rows rows) implements Standing {
    @Override
    public Json json() {
      return new Json()
          .with("state", "following")
          .with("until", overlap.until())
          .with("exact", overlap.exact())
          .with("rows", rows.name());
    }
  }

  static Standing parse(Json json) {
    if (json.text("state").equals("following")) {
      return new Following(
          new Overlap(json.text("until"), json.flag("exact")), Rows.valueOf(json.text("rows")));
    }
    Stale stale = new Stale(Merge.valueOf(json.text("merge")), json.flag("exact"));
    return json.text("state").equals("stale")
        ? stale
        : new Copying(
            stale,
            json.text("id"),
            json.text("into"),
            new SplitPlan(json.list("splits", String.class), json.flag("stable")),
            json.flag("prepared"));
  }
}
