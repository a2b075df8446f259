package io.chunjun.connector.mysql.log;

import java.time.Instant;

/**
 * A whole group of events, or just a move of the position between two groups.
 *
 * @param own at or before exactly those positions that include it
 * @param xid of an XA transaction; else empty
 */
record Transaction(
    Kind kind, Position before, Position after, Position own, Instant time, Work work, String xid) {
  enum Kind {
    MOVE,
    /** One statement that commits by itself. */
    STATEMENT,
    COMMIT,
    XA_PREPARE,
    XA_COMMIT,
    XA_ROLLBACK
  }
}
