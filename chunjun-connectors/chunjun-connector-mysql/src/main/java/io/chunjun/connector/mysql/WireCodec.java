package io.chunjun.connector.mysql;

import io.chunjun.core.row.ColumnVector;
import java.io.IOException;
import java.sql.SQLDataException;
import java.util.Arrays;
import java.util.Calendar;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.MutableInt;
import org.mariadb.jdbc.plugin.Codec;
import org.mariadb.jdbc.util.constants.ServerStatus;

/**
 * A plug-in for the driver that lets bytes pass without a String: it hands out the buffer of a
 * result's rows, and sends a slice of UTF-8 as a text parameter.
 */
public final class WireCodec implements Codec<ReadableByteBuf> {
  /** A parameter that is one cell of a vector of text. */
  record Utf8(ColumnVector vector, int row) {}

  @Override
  public String className() {
    return ReadableByteBuf.class.getName();
  }

  @Override
  public boolean canDecode(ColumnDecoder column, Class<?> type) {
    return type == ReadableByteBuf.class;
  }

  @Override
  public ReadableByteBuf decodeBinary(
      ReadableByteBuf row,
      MutableInt length,
      ColumnDecoder column,
      Calendar unused,
      Context context) {
    row.skip(length.get());
    return row;
  }

  @Override
  public ReadableByteBuf decodeText(
      ReadableByteBuf row,
      MutableInt length,
      ColumnDecoder column,
      Calendar unused,
      Context context)
      throws SQLDataException {
    throw new SQLDataException(
        "the server would not prepare the query, and its text results round FLOAT values. Check"
            + " max_prepared_stmt_count");
  }

  @Override
  public boolean canEncode(Object value) {
    return value instanceof Utf8;
  }

  @Override
  public void encodeBinary(Writer out, Context context, Object value, Calendar unused, Long most)
      throws IOException {
    Utf8 text = (Utf8) value;
    int length = text.vector.lengthAt(text.row);
    out.writeLength(length);
    out.writeBytes(text.vector.heap(), text.vector.offsetAt(text.row), length);
  }

  @Override
  public void encodeText(Writer out, Context context, Object value, Calendar unused, Long most)
      throws IOException {
    Utf8 text = (Utf8) value;
    int start = text.vector.offsetAt(text.row);
    byte[] bytes =
        Arrays.copyOfRange(text.vector.heap(), start, start + text.vector.lengthAt(text.row));
    out.writeByte('\'');
    out.writeBytesEscaped(
        bytes, bytes.length, (context.getServerStatus() & ServerStatus.NO_BACKSLASH_ESCAPES) != 0);
    out.writeByte('\'');
  }

  @Override
  public int getApproximateTextProtocolLength(Object value, Long most) {
    return -1;
  }

  @Override
  public int getBinaryEncodeType() {
    return DataType.VARSTRING.get();
  }
}
