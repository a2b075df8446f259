package io.chunjun.connector.mysql.log;

/** The transactions that a server has logged, by their global ids. Its text is the server's. */
sealed interface Gtids permits MySqlGtids, MariaDbGtids {
  /** Whether it has all of the other's transactions. */
  boolean covers(Gtids other);

  /** With transactions that were logged after these. */
  Gtids plus(Gtids later);
}
