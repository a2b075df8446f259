package io.chunjun.connector.mysql.log;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** Prints network addresses as MariaDB does. */
final class Addresses {
  private static final int WORDS = 8;

  private Addresses() {}

  static String inet4(Input in) {
    return in.oneByte() + "." + in.oneByte() + "." + in.oneByte() + "." + in.oneByte();
  }

  /** Unlike the standard form, this one shortens even a single zero. */
  static String inet6(Input in) {
    int[] words = new int[WORDS];
    int gapStart = 0;
    int gap = 0;
    int zeros = 0;
    for (int i = 0; i < WORDS; i++) {
      words[i] = (int) in.big(2);
      zeros = words[i] == 0 ? zeros + 1 : 0;
      if (zeros > gap) {
        gap = zeros;
        gapStart = i + 1 - zeros;
      }
    }
    if (gapStart == 0 && (gap == 6 || (gap == 5 && words[5] == 0xFFFF))) {
      return (gap == 6 ? "::" : "::ffff:") + inet4(new Input(in.bytes, in.at - 4, in.at));
    }
    return gap == 0
        ? hex(words, 0, WORDS)
        : hex(words, 0, gapStart) + "::" + hex(words, gapStart + gap, WORDS);
  }

  private static String hex(int[] words, int from, int to) {
    return Arrays.stream(words, from, to).mapToObj(Integer::toHexString).collect(joining(":"));
  }
}
