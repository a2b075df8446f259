package io.chunjun.connector.mysql.log;

import java.util.Set;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** One event as it arrives: a status byte, a header of 19 bytes, and a body. */
final class LogEvent {
  static final int QUERY = 2;
  static final int ROTATE = 4;
  static final int FORMAT = 15;
  static final int XID = 16;
  static final int LOAD_QUERY = 18;
  static final int TABLE_MAP = 19;
  static final int INCIDENT = 26;
  static final int HEARTBEAT = 27;
  static final int GTID = 33;
  static final int ANONYMOUS_GTID = 34;
  static final int PREVIOUS_GTIDS = 35;
  static final int XA_PREPARE = 38;
  static final int PARTIAL_UPDATE = 39;
  static final int PAYLOAD = 40;
  static final int TAGGED_GTID = 42;
  static final int MARIADB_GTID = 162;
  static final int MARIADB_GTID_LIST = 163;
  static final int COMPRESSED_QUERY = 165;

  static final int BODY = 20;

  /**
   * The end of a log, the context and the file of a statement, comments, group replication's notes,
   * and MariaDB's checkpoints and start of encryption.
   */
  private static final Set<Integer> WITHOUT_EFFECT =
      Set.of(3, 5, 9, 11, 13, 14, 17, 28, 29, 36, 37, 160, 161, 164);

  private static final int USES_TEMPORARY_TABLE = 0x04;
  private static final int ARTIFICIAL = 0x20;
  private static final int IGNORABLE = 0x80;

  final byte[] bytes;

  /** Where the body ends, which is before any checksum. */
  final int end;

  LogEvent(byte[] bytes, int end) {
    this.bytes = bytes;
    this.end = end;
  }

  long seconds() {
    return field(1, 4);
  }

  int type() {
    return bytes[5] & 0xFF;
  }

  long serverId() {
    return field(6, 4);
  }

  long size() {
    return field(10, 4);
  }

  /** The lowest 32 bits of the offset of the next event; 0 if the event does not say. */
  long nextOffset() {
    return field(14, 4);
  }

  boolean usesTemporaryTable() {
    return (bytes[18] & USES_TEMPORARY_TABLE) != 0;
  }

  /** Whether the server made it up for this connection. */
  boolean isArtificial() {
    return (bytes[18] & ARTIFICIAL) != 0;
  }

  boolean isWithoutEffect() {
    return (bytes[18] & IGNORABLE) != 0 || WITHOUT_EFFECT.contains(type());
  }

  /** What a rows event does to its rows; null for any other event. */
  @Nullable RowKind rowKind() {
    return switch (type()) {
      case 23, 30, 166, 169 -> RowKind.INSERT;
      case 24, 31, 167, 170, PARTIAL_UPDATE -> RowKind.UPDATE_AFTER;
      case 25, 32, 168, 171 -> RowKind.DELETE;
      default -> null;
    };
  }

  /** Of a table map or a rows event. */
  long tableId() {
    return field(BODY, 6);
  }

  Input body() {
    return new Input(bytes, BODY, end);
  }

  private long field(int at, int length) {
    return new Input(bytes, at, end).little(length);
  }
}
