package io.chunjun.connector.redis;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;

/**
 * The keys that a scan has given, as hashes of 128 bits in one array: at most 64 bytes for each.
 */
final class Seen {
  private static final int FIRST_PLACES = 16;

  /** Two longs for each place. A first one of zero marks a free place. */
  private long[] places = new long[2 * FIRST_PLACES];

  private int size;

  /** Returns whether it is new. */
  boolean add(byte[] key) {
    ByteBuffer hash = ByteBuffer.wrap(Hashing.murmur3_128().hashBytes(key).asBytes());
    if (!put(places, hash.getLong() | 1, hash.getLong())) {
      return false;
    } else if (++size > places.length / 4) {
      long[] larger = new long[Math.multiplyExact(places.length, 2)];
      for (int at = 0; at < places.length; at += 2) {
        if (places[at] != 0) {
          put(larger, places[at], places[at + 1]);
        }
      }
      places = larger;
    }
    return true;
  }

  private static boolean put(long[] places, long high, long low) {
    int mask = places.length - 2;
    int at = (int) low & mask;
    while (places[at] != 0) {
      if (places[at] == high && places[at + 1] == low) {
        return false;
      }
      at = (at + 2) & mask;
    }
    places[at] = high;
    places[at + 1] = low;
    return true;
  }
}
