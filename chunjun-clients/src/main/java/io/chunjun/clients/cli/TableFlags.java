package io.chunjun.clients.cli;

import io.chunjun.clients.sync.DatabaseSync;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.sync.TypeChoices;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

/** What a sync does with the target's tables. */
final class TableFlags {
  @CommandLine.Option(
      names = "--if-exists",
      paramLabel = "POLICY",
      description = "For a table that has rows: fail (default), append, upsert or replace.")
  String ifExists = "fail";

  @CommandLine.Option(
      names = "--column-type",
      paramLabel = "TABLE.COLUMN=TYPE",
      description = "Create this column with this type.")
  Map<String, String> columnTypes = new LinkedHashMap<>();

  @CommandLine.Option(
      names = "--map-type",
      paramLabel = "SOURCE_TYPE=TYPE",
      description = "Create the columns of a source type with this type.")
  Map<String, String> mappedTypes = new LinkedHashMap<>();

  boolean isAnySet() {
    return !ifExists.equals("fail") || !columnTypes.isEmpty() || !mappedTypes.isEmpty();
  }

  DatabaseSync.Request request(List<String> tables, EndFlags.Ends ends) {
    Findings findings = new Findings();
    Optional<IfExists> policy =
        OptionType.choice(IfExists.class).parse(ifExists, "--if-exists", findings);
    findings.refuseIfAny();
    return new DatabaseSync.Request(
        tables,
        policy.orElseThrow(),
        new TypeChoices(columnTypes, mappedTypes),
        FitPolicy.from(ends.writing(), null),
        ends.reading().canonical() + ends.writing().canonical());
  }
}
