package io.chunjun.connector.file.dbf;

import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Parts;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.queue.format.UndecodableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;

/** The file beside a table that has its long values. The library's reader cuts some of them. */
final class Memos {
  private static final int BLOCK = 512;
  private static final int HEAD = 8;
  private static final int DBASE_IV_MARK = 0xFFFF0800;
  private static final int LARGEST = 64 << 20;
  private static final byte END = 0x1A;

  private final SeekableByteChannel file;
  private final boolean isFoxPro;
  private final int blockSize;

  Memos(InputFile table, int version) throws IOException {
    isFoxPro = version >> 4 == 3 || version == 0xF5;
    String ending = isFoxPro ? "fpt" : "dbt";
    file =
        table
            .sibling(ending)
            .orElseThrow(
                () ->
                    new IOException(
                        "its memos are in a file of the same name that ends in ."
                            + ending
                            + ". Put that beside it, or list the other columns"))
            .channel();
    ByteBuffer header = ByteBuffer.wrap(Parts.read(file, 0, 22));
    int stated =
        isFoxPro
            ? header.getChar(6)
            : version == 0x83 ? BLOCK : header.order(ByteOrder.LITTLE_ENDIAN).getChar(20);
    blockSize = stated == 0 ? BLOCK : stated;
  }

  byte[] at(long block) throws IOException, UndecodableException {
    long place = block * blockSize;
    if (place < 0 || place >= file.size()) {
      throw cutShort();
    }
    ByteBuffer head =
        ByteBuffer.wrap(
            Arrays.copyOf(
                Parts.read(file, place, (int) Math.min(HEAD, file.size() - place)), HEAD));
    if (!isFoxPro && head.getInt(0) != DBASE_IV_MARK) {
      return untilEnd(place);
    }
    int length = isFoxPro ? head.getInt(4) : head.order(ByteOrder.LITTLE_ENDIAN).getInt(4) - HEAD;
    if (length < 0 || place + HEAD + length > file.size()) {
      throw cutShort();
    }
    check(length);
    return Parts.read(file, place + HEAD, length);
  }

  private byte[] untilEnd(long start) throws IOException, UndecodableException {
    ByteArrayOutputStream memo = new ByteArrayOutputStream();
    for (long place = start; place < file.size(); place += BLOCK) {
      for (byte each : Parts.read(file, place, (int) Math.min(BLOCK, file.size() - place))) {
        if (each == END) {
          return memo.toByteArray();
        }
        memo.write(each);
      }
      check(memo.size());
    }
    throw cutShort();
  }

  private static void check(int length) throws UndecodableException {
    if (length > LARGEST) {
      throw new UndecodableException("a memo has over " + (LARGEST >> 20) + " MiB");
    }
  }

  private static IOException cutShort() {
    return Damage.of("a memo lies beyond the end of its file");
  }
}
