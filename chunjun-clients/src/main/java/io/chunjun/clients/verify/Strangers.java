package io.chunjun.clients.verify;

import com.google.common.base.Suppliers;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Database;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.restore.Origins;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Tells who could have written a table without a record in the ledger that a repair goes by. */
final class Strangers {
  private final Database target;
  private final Supplier<Map<String, String>> ledgerByTable =
      Suppliers.memoize(this::readOtherLedgers);

  Strangers(Database target) {
    this.target = target;
  }

  /** As a clause; nothing if all jobs that can write the table leave a record. */
  Optional<String> in(Table table) {
    return target.catalog().unrecordedWriter(table).or(() -> recordedElsewhere(table.name()));
  }

  private Optional<String> recordedElsewhere(TableName table) {
    String schema = table.schema() == null ? target.catalog().defaultSchema() : table.schema();
    return Optional.ofNullable(ledgerByTable.get().get(schema + "." + table.name()))
        .map(other -> "a job with its ledger in " + other + " writes the table too");
  }

  /** The tables have their schemas. */
  private Map<String, String> readOtherLedgers() {
    Map<String, String> schemas = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    target
        .otherLedgers()
        .forEach(
            (schema, ledger) -> {
              try {
                for (String table : new Origins(ledger).tables()) {
                  schemas.put(table, schema);
                  schemas.put(schema + "." + table, schema);
                }
              } catch (OutageException e) {
                throw e;
              } catch (JobFailedException ofAnotherTenant) {
                // Its jobs show by their rights, unless they may use this ledger too.
              }
            });
    return schemas;
  }
}
