package io.chunjun.clients.follow;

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
