package io.chunjun.connector.documents.read;

import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** A connection that reads documents. */
public interface Finder extends AutoCloseable {
  /** Logs in, and returns a phrase for each step. */
  List<String> test();

  long count();

  /** Texts that each stand for the same documents in every run, and together for all. */
  List<String> splits(int parallelism);

  /** Each of a split's documents once. */
  Iterator<Document> scan(String split);

  /** At least those whose fields have these values, or whose key they make in this order. */
  List<Document> find(Map<String, Object> values);

  /** Another thread can call it, and so break a read off. */
  @Override
  void close();
}
