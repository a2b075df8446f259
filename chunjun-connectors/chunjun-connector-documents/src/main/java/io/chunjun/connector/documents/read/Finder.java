package io.chunjun.connector.documents.read;

import java.util.Iterator;
import java.util.List;

/** A connection that reads documents. */
public interface Finder extends AutoCloseable {
  /** Logs in, and returns a phrase for each step. */
  List<String> test();

  long count();

  /** Texts that each stand for the same documents in every run, and together for all. */
  List<String> splits(int parallelism);

  /** Each of a split's documents once. */
  Iterator<Document> scan(String split);

  /** Those under the key that these values make. */
  List<Document> find(List<Object> key);

  /** Another thread can call it, and so break a read off. */
  @Override
  void close();
}
