package io.chunjun.clients.follow;

import io.chunjun.clients.sync.TypeChoices;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.log.LogStart;
import io.chunjun.ddl.NameMapping;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.types.RowKind;

/**
 * What the user wants of a job that follows a log.
 *
 * @param name tells the job from others between the same databases
 * @param filter from the source's default schema, the expressions that choose its tables
 * @param named entries of {@code --tables}, of which the plain names must be those of tables
 * @param kinds of INSERT, UPDATE_AFTER and DELETE, those that are applied
 * @param createsTables whether tables that are missing at the start are created, whatever the
 *     policy
 * @param copiesAdded whether tables that are added to a running job are copied
 */
public record FollowRequest(
    String name,
    Function<String, List<String>> filter,
    List<String> named,
    LogStart start,
    Set<RowKind> kinds,
    boolean createsTables,
    boolean copiesAdded,
    TypeChoices types,
    NameMapping names,
    FitPolicy fit,
    FollowChoices choices) {

  boolean copies() {
    return start instanceof LogStart.Snapshot;
  }
}
