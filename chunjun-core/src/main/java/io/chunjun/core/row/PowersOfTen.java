package io.chunjun.core.row;

import java.util.stream.LongStream;

/** The powers of ten that fit in a long. */
public final class PowersOfTen {
  private static final long[] POWERS = LongStream.iterate(1, p -> p * 10).limit(19).toArray();

  private PowersOfTen() {}

  public static long of(int exponent) {
    return POWERS[exponent];
  }
}
