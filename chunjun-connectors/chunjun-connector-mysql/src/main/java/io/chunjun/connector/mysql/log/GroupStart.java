package io.chunjun.connector.mysql.log;

import io.chunjun.core.type.Micros;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the GTID event before a transaction says.
 *
 * @param begins whether it also stands for BEGIN
 * @param committed where the server logs that apart from the time of the statements
 */
record GroupStart(@Nullable Gtids gtid, boolean begins, @Nullable Instant committed) {
  static final GroupStart UNMARKED = new GroupStart(null, false, null);

  private static final int STANDALONE = 1;
  private static final int LOGICAL_CLOCK_BYTES = 17;
  private static final int TIME_BYTES = 7;

  static GroupStart of(LogEvent event) {
    Input in = event.body();
    if (event.type() == LogEvent.MARIADB_GTID) {
      long number = in.little(8);
      Gtids gtid = MariaDbGtids.of(in.little(4), event.serverId(), number);
      return new GroupStart(gtid, (in.oneByte() & STANDALONE) == 0, null);
    } else if (event.type() == LogEvent.TAGGED_GTID) {
      return tagged(in);
    }
    in.skip(1);
    Gtids gtid = MySqlGtids.of(MySqlGtids.uuid(in), "", in.little(8));
    Instant committed = null;
    if (in.remaining() >= LOGICAL_CLOCK_BYTES + TIME_BYTES) {
      in.skip(LOGICAL_CLOCK_BYTES);
      // The highest bit says that the time on the original server follows.
      committed = Micros.toInstant(in.little(TIME_BYTES) & ~(1L << 55));
    }
    return new GroupStart(event.type() == LogEvent.GTID ? gtid : null, false, committed);
  }

  /** After a version, a size and a count come numbered fields. Signed ones end in their sign. */
  private static GroupStart tagged(Input in) {
    in.varying();
    in.varying();
    in.varying();
    field(in, 0).varying();
    field(in, 1);
    byte[] uuid = new byte[16];
    for (int i = 0; i < uuid.length; i++) {
      uuid[i] = (byte) in.varying();
    }
    long number = field(in, 2).varying() >>> 1;
    String tag = in.text((int) field(in, 3).varying());
    field(in, 4).varying();
    field(in, 5).varying();
    return new GroupStart(
        MySqlGtids.of(MySqlGtids.uuid(new Input(uuid, 0, uuid.length)), tag, number),
        false,
        Micros.toInstant(field(in, 6).varying()));
  }

  private static Input field(Input in, int number) {
    if (in.varying() != number) {
      throw new IllegalArgumentException("a tagged GTID has an unknown form");
    }
    return in;
  }
}
