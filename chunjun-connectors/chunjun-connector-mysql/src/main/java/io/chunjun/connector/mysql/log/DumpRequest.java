package io.chunjun.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;

/** The command that asks for the log. It leaves the answer unread, and keeps the way to it. */
final class DumpRequest implements ClientMessage {
  private static final int BY_FILE = 0x12;
  private static final int BY_GTIDS = 0x1E;
  private static final short THROUGH_GTIDS = 4;

  private final Position from;
  private final long serverId;
  private @Nullable Reader packets;

  DumpRequest(Position from, long serverId) {
    this.from = from;
    this.serverId = serverId;
  }

  /** Where the server starts. The command has 32 bits for it, and one transaction can pass 4 GB. */
  static long firstOffset(Position from) {
    return from.hasFile() && from.offset() >>> 32 == 0 ? from.offset() : Position.FIRST_OFFSET;
  }

  Reader packets() {
    return requireNonNull(packets);
  }

  @Override
  public int encode(Writer out, Context context) throws IOException {
    out.initPacket();
    if (!from.hasFile() && from.gtids() instanceof MySqlGtids gtids) {
      byte[] set = gtids.encoded();
      out.writeByte(BY_GTIDS);
      out.writeShort(THROUGH_GTIDS);
      out.writeInt((int) serverId);
      out.writeInt(0);
      out.writeLong(Position.FIRST_OFFSET);
      out.writeInt(set.length);
      out.writeBytes(set);
    } else {
      out.writeByte(BY_FILE);
      out.writeInt((int) firstOffset(from));
      out.writeShort((short) 0);
      out.writeInt((int) serverId);
      out.writeBytes(from.file().getBytes(UTF_8));
    }
    out.flush();
    return 1;
  }

  @Override
  public Completion readPacket(
      org.mariadb.jdbc.Statement statement,
      int fetchSize,
      long maxRows,
      int concurrency,
      int resultType,
      boolean closeOnCompletion,
      Reader reader,
      Writer writer,
      Context context,
      ExceptionFactory exceptions,
      ClosableLock lock,
      boolean traces,
      ClientMessage message,
      Consumer<String> redirect) {
    packets = reader;
    return new Completion() {};
  }
}
