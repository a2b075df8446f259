package io.chunjun.connector.postgresql;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import io.chunjun.core.logrows.LogOrigin;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What the log has of a table's changed rows, by its replica identity and its columns' sizes. */
final class ReplicaIdentity implements LogOrigin.Images {
  private static final String FULL = " REPLICA IDENTITY FULL";
  private static final String USING_INDEX = " REPLICA IDENTITY USING INDEX ";

  /** The server moves values out of a row of about 2 kB. This leaves room for its header. */
  private static final long MOST_BYTES_IN_ROW = 1_800;

  /** A value that is no larger than a pointer stays in its row. */
  private static final long BYTES_OF_POINTER = 24;

  private static final long UNBOUNDED = Integer.MAX_VALUE;
  private static final long MOST_BYTES_IN_CHARACTER = 4;

  @Override
  public Optional<List<String>> partial(Table table) {
    if (isFull(table)) {
      return Optional.empty();
    }
    Optional<Index> chosen =
        table.indexes().stream()
            .filter(
                index ->
                    statements(table)
                        .anyMatch(
                            sql ->
                                sql.endsWith(USING_INDEX + index.name())
                                    || sql.endsWith(USING_INDEX + quoted(index.name()))))
            .findFirst();
    return Optional.of(
        chosen
            .or(() -> Optional.ofNullable(table.primaryKey()))
            .map(Index::columns)
            .orElse(List.of()));
  }

  @Override
  public boolean areWhole(Layout layout) {
    return layout.key().isEmpty() || isFull(layout.table());
  }

  @Override
  public boolean mayOmit(Table table, Column column) {
    return mostBytes(column) > BYTES_OF_POINTER
        && table.columns().stream().mapToLong(ReplicaIdentity::mostBytes).sum() > MOST_BYTES_IN_ROW;
  }

  @Override
  public String remedy(Table described) {
    TableName table = described.name();
    return "ALTER TABLE "
        + Stream.of(table.schema(), table.name())
            .filter(Objects::nonNull)
            .map(ReplicaIdentity::quoted)
            .collect(joining("."))
        + FULL
        + (statements(described).anyMatch(TableFeatures::createsPartition)
            ? ", and the same for each partition"
            : "");
  }

  /** A partitioned table needs it on itself and on each partition. */
  private static boolean isFull(Table table) {
    long parts = 1 + statements(table).filter(TableFeatures::createsPartition).count();
    return statements(table)
            .filter(sql -> sql.startsWith("ALTER TABLE ") && sql.endsWith(FULL))
            .count()
        >= parts;
  }

  private static Stream<String> statements(Table table) {
    return table.features().stream().map(NativeFeature::sql);
  }

  private static long mostBytes(Column column) {
    ValueType type = column.type();
    return switch (type.kind()) {
      case TEXT, DECIMAL, BITS ->
          type.labels().isEmpty()
              ? bytesOf(type.size(), type.kind() == Kind.TEXT ? MOST_BYTES_IN_CHARACTER : 1)
              : BYTES_OF_POINTER;
      case BYTES, JSON, NATIVE -> UNBOUNDED;
      default -> BYTES_OF_POINTER;
    };
  }

  private static long bytesOf(long size, long bytesEach) {
    return size == 0 ? UNBOUNDED : size * bytesEach + Integer.BYTES;
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
