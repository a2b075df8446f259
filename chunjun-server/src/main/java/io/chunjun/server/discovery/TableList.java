package io.chunjun.server.discovery;

import io.chunjun.clients.job.Job;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.Store;
import java.util.List;

/**
 * Asks for a source's tables: all of a database's, and of another system those that its options
 * name.
 */
public record TableList(End source) implements Question<TableList.Names> {
  /** The answer. */
  public record Names(List<String> tables) {}

  @Override
  public Class<Names> answerType() {
    return Names.class;
  }

  @Override
  public Names answer(Reach reach) {
    if (Reach.isDatabase(reach.connector(source))) {
      try (Database database = reach.source(source)) {
        return new Names(database.catalog().tableNames());
      }
    }
    Job.Side reader = reach.reader(source);
    try (Store store = reader.connector().inspectReader(reader.options(), reach.context())) {
      return new Names(store.chosen());
    }
  }
}
