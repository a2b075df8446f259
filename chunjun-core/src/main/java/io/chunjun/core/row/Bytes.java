package io.chunjun.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing byte buffer for encoders: big-endian, unsynchronised, and open about its array. */
public final class Bytes {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);

  private byte[] array;
  private int size;

  public Bytes(int capacity) {
    array = new byte[capacity];
  }

  public static short shortAt(byte[] bytes, int offset) {
    return (short) SHORT.get(bytes, offset);
  }

  public static int intAt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  public static long longAt(byte[] bytes, int offset) {
    return (long) LONG.get(bytes, offset);
  }

  /** The live array; its first {@link #size} bytes count. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public void add(int oneByte) {
    int at = claim(1);
    array[at] = (byte) oneByte;
  }

  public void add(byte[] bytes) {
    add(bytes, 0, bytes.length);
  }

  public void add(byte[] bytes, int offset, int length) {
    int at = claim(length);
    System.arraycopy(bytes, offset, array, at, length);
  }

  public void add(String text) {
    add(text.getBytes(UTF_8));
  }

  public void addShort(int value) {
    int at = claim(Short.BYTES);
    SHORT.set(array, at, (short) value);
  }

  public void addInt(int value) {
    int at = claim(Integer.BYTES);
    INT.set(array, at, value);
  }

  public void addLong(long value) {
    int at = claim(Long.BYTES);
    LONG.set(array, at, value);
  }

  /** Makes room for bytes that the caller fills in, and returns their offset in the array. */
  public int claim(int length) {
    int at = size;
    if (length > array.length - at) {
      array = Arrays.copyOf(array, Math.max(Math.addExact(at, length), at + (at >> 1)));
    }
    size = at + length;
    return at;
  }

  @Override
  public String toString() {
    return new String(array, 0, size, UTF_8);
  }

  private static VarHandle view(Class<?> arrayClass) {
    return MethodHandles.byteArrayViewVarHandle(arrayClass, ByteOrder.BIG_ENDIAN);
  }
}
