package io.chunjun.connector.documents;

import io.chunjun.connector.documents.read.Finder;
import io.chunjun.connector.documents.read.Origin;
import io.chunjun.connector.documents.read.Sample;
import io.chunjun.connector.queue.format.Field;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Store;
import java.util.List;

/** Looks at the documents that a reader or writer names. */
public record DocumentStore(String connector, Origin origin, List<Field> listed) implements Store {
  @Override
  public List<String> chosen() {
    return List.of(origin.label());
  }

  @Override
  public List<String> test() {
    return origin.ask(Finder::test);
  }

  @Override
  public List<Column> describe(String table) {
    return listed.isEmpty() ? Sample.columns(origin) : Field.columns(listed);
  }

  @Override
  public long count(String table) {
    return origin.ask(Finder::count);
  }
}
