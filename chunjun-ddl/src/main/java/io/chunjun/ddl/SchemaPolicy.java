package io.chunjun.ddl;

import com.google.common.collect.Maps;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a target does about each kind of schema change. */
public record SchemaPolicy(Map<ChangeKind, Action> chosen) {
  /** Only what would destroy data that the source no longer has is left out. */
  public static final SchemaPolicy DEFAULT =
      new SchemaPolicy(
          Map.of(ChangeKind.DROP_TABLE, Action.KEEP, ChangeKind.DROP_COLUMN, Action.KEEP));

  private static final String ALL = "all";

  /** One kind's policy. */
  public enum Action {
    APPLY,
    /** The target stays as it is, and the job goes on. */
    KEEP,
    /** The job stops before the change. */
    FAIL
  }

  /** Takes settings from a kind, or "all", to an action. Later ones win. */
  public SchemaPolicy with(Map<String, String> settings, String path, Findings findings) {
    Map<ChangeKind, Action> actions = new HashMap<>(chosen);
    settings.forEach(
        (kind, action) -> {
          List<ChangeKind> kinds =
              kind.strip().equalsIgnoreCase(ALL)
                  ? List.of(ChangeKind.values())
                  : OptionType.choice(ChangeKind.class)
                      .parse(kind, path + " " + kind, findings)
                      .stream()
                      .toList();
          OptionType.choice(Action.class)
              .parse(action, path + " " + kind + "=" + action, findings)
              .ifPresent(parsed -> kinds.forEach(each -> actions.put(each, parsed)));
        });
    return new SchemaPolicy(actions);
  }

  public static SchemaPolicy keepingAll() {
    return new SchemaPolicy(Maps.toMap(List.of(ChangeKind.values()), kind -> Action.KEEP));
  }

  public Action of(ChangeKind kind) {
    return chosen.getOrDefault(kind, Action.APPLY);
  }

  public boolean applies(ChangeKind kind) {
    return of(kind) == Action.APPLY;
  }

  /**
   * Throws if the job is to stop at this change, which is described as a sentence without its end.
   */
  public void check(ChangeKind kind, String change) {
    if (of(kind) == Action.FAIL) {
      String name = OptionType.spelling(kind.name());
      throw new JobFailedException(
          String.format(
              "%s, and the policy for that is fail. The target has all earlier changes.\n"
                  + "Go on with --on-schema-change %s=apply, or %2$s=keep.",
              change, name));
    }
  }
}
