package io.chunjun.connector.pgguard;

/** SQL about the jobs' publications, and whether the server allows updates of their tables. */
public final class Published {
  /** How the comment of a job's own publication starts. */
  public static final String MADE_BY = "Made by the ChunJun job ";

  /** Whether the server can log updates of the table c. A deferrable key does not do. */
  public static final String HAS_IDENTITY =
      """
      (c.relreplident = 'f' OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid
        AND indisvalid AND indimmediate
        AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END))
      """;

  /** Whether the publication p leaves a column out. */
  public static final String UNLOGGED =
      "attgenerated::text NOT IN ('', coalesce(pg_catalog.to_jsonb(p) ->> 'pubgencols', ''))";

  /** Adds the partitions to a recursive query tree (root, oid). */
  public static final String DESCENT =
      """
      UNION ALL SELECT root, inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid
        WHERE (SELECT relispartition FROM pg_class WHERE oid = inhrelid)
      """;

  /** Whether a publication is some job's own. */
  static final String OF_ANY_JOB =
      "pg_catalog.starts_with(pg_catalog.obj_description(pg_publication.oid, 'pg_publication'), '"
          + MADE_BY
          + "')";

  /**
   * Whether the server allows updates of all parts of a table in the publication p. From version
   * 18, whole rows must have no generated column that is left out.
   */
  private static final String ALL_FIT =
      """
      bool_and(c.relkind <> 'r' OR {identity} AND NOT (c.relreplident = 'f' AND EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped AND attgenerated <> ''
        AND pg_catalog.to_jsonb(p) ->> 'pubgencols' IS NOT NULL AND {unlogged})))
      """
          .replace("{identity}", HAS_IDENTITY)
          .replace("{unlogged}", UNLOGGED);

  private Published() {}

  /** A query for each table of some publications, and whether the server allows its updates. */
  public static String members(String publications) {
    return "WITH RECURSIVE ours AS (SELECT * FROM pg_publication WHERE "
        + publications
        + """
        ), tree (root, oid) AS (
          SELECT DISTINCT prrelid, prrelid FROM pg_publication_rel JOIN ours ON ours.oid = prpubid
        """
        + DESCENT
        + ") SELECT root, pubname, "
        + ALL_FIT
        + """
         AS fit FROM tree JOIN pg_class c USING (oid) JOIN pg_publication_rel ON prrelid = root
        JOIN ours p ON p.oid = prpubid GROUP BY root, pubname
        """;
  }
}
