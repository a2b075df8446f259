package io.chunjun.core.log;

/**
 * Reads committed transactions in their order. It fails by throwing: {@code OutageException} if a
 * new reader may do better. It never skips what it does not understand.
 */
public interface LogReader extends AutoCloseable {
  /**
   * Passes on what has arrived, until the listener wants no more. If nothing has, it waits for
   * about 20 ms. The caller may stay away for hours between two polls.
   */
  void poll(LogListener listener);

  /** Says that no reader will start before this position again. Any thread may call it. */
  void acknowledge(String position);

  /** Can be called from another thread during a poll, and must then break that off. */
  @Override
  void close();
}
