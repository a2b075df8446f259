package io.chunjun.connector.documents.write;

import io.chunjun.connector.documents.ledger.Entries;
import io.chunjun.core.catalog.Column;
import java.util.List;
import java.util.Optional;

/** Where a job writes its documents, in the launcher. */
public interface Destination extends AutoCloseable {
  /** Its name, for people. */
  String label();

  /** Where it is, without any secret. */
  String identity();

  /** What a crash can do to it, as a sentence. */
  String weakness();

  /** Whether it takes every table of a log, by that table's own key. */
  boolean takesTables();

  /** Refuses unless a row replaces the earlier one of its key. */
  void checkKeyed();

  /** The positions of the key among these columns. It refuses columns that it cannot write. */
  List<Integer> key(List<Column> columns);

  /** The column as it can be stored, if that is less than every value of its kind. */
  Optional<Column> narrowed(Column column);

  Bulk.Factory writers();

  /** How many rows it has; or {@link TargetState#UNKNOWN} if a count would not show a loss. */
  long count();

  /** Refuses if it has documents where followed tables would go. */
  void checkEmpty();

  /** Why this user cannot keep a ledger there, if so. */
  Optional<String> ledgerObstacle();

  Entries entries();

  /** As {@link TargetState#tryLock}. */
  boolean tryLock(String name);

  @Override
  void close();
}
