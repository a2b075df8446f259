package io.chunjun.clients.follow;

import io.chunjun.clients.sync.IfExists;
import io.chunjun.core.follow.WritePolicy;
import io.chunjun.ddl.SchemaPolicy;
import io.chunjun.restore.Standing;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the command line says of a job that follows a log.
 *
 * @param onConflict null to update, but to fail where several tables share a target
 * @param reload names or patterns of tables to copy again
 * @param cutOver where the script for the cut-over goes; null for the state folder
 */
public record FollowChoices(
    IfExists ifExists,
    SchemaPolicy policy,
    WritePolicy.@Nullable OnConflict onConflict,
    WritePolicy.OnMissing onMissing,
    List<String> reload,
    boolean ignoresCascades,
    @Nullable Path cutOver) {

  Standing.Merge merge() {
    return switch (ifExists) {
      case APPEND -> Standing.Merge.APPEND;
      case UPSERT -> Standing.Merge.UPSERT;
      case FAIL, REPLACE -> Standing.Merge.REPLACE;
    };
  }
}
