package io.chunjun.clients.verify;

import com.google.common.base.Suppliers;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.follow.Repairs;
import io.chunjun.restore.Origins;
import io.chunjun.restore.Shares;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Tells who could have written a table without a record under its name in the ledger that a repair
 * goes by. It asks each thing once.
 */
final class Strangers {
  private final Repairs.Site target;
  private final Map<TableName, List<TableName>> relativesByTable = new HashMap<>();
  private final Supplier<Shares> shares = Suppliers.memoize(this::readShares);
  private final Supplier<String> defaultSchema;
  private final Supplier<Map<String, String>> ledgerByTable =
      Suppliers.memoize(this::readOtherLedgers);

  Strangers(Repairs.Site target) {
    this.target = target;
    this.defaultSchema = Suppliers.memoize(() -> target.catalog().defaultSchema());
  }

  /** As a clause; nothing if all jobs that can write the table leave a record under its name. */
  Optional<String> in(Table table) {
    TableName name = table.name();
    List<TableName> relatives = relativesOf(table);
    return relatives.stream()
        .filter(
            relative -> shares.get().of(relative.toString(), List.of()) != Shares.Share.UNRECORDED)
        .map(relative -> "a job writes it through " + relative)
        .findFirst()
        .or(
            () ->
                Stream.concat(
                        Stream.of(
                            name.schema() == null
                                ? new TableName(defaultSchema.get(), name.name())
                                : name),
                        relatives.stream())
                    .flatMap(
                        each ->
                            target
                                .catalog()
                                .unrecordedWriter(each)
                                .or(() -> recordedElsewhere(each))
                                .stream())
                    .findFirst());
  }

  /** The other names through which its rows can be written. */
  List<TableName> relativesOf(Table table) {
    return relativesByTable.computeIfAbsent(
        table.name(), absent -> target.catalog().relatives(table));
  }

  private Shares readShares() {
    return target.ledgerToRead().map(ledger -> new Origins(ledger).shares()).orElse(Shares.NONE);
  }

  private Optional<String> recordedElsewhere(TableName table) {
    return Optional.ofNullable(ledgerByTable.get().get(table.toString()))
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
                for (String table : new Origins(ledger).shares().tables()) {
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
