package io.chunjun.core.sql;

import io.chunjun.core.connector.Capability;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.Declaration;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.option.Options;
import io.chunjun.core.plugin.Connectors;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/**
 * Makes a connector the SQL connector {@code NAME-x}. Our launcher does this for every connector.
 * For Flink's own tools, a connector's jar lists an empty subclass as a {@link Factory} service.
 */
public class ConnectorTables implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  /** What makes a connector's name its identifier in SQL. */
  public static final String SUFFIX = "-x";

  private final String name;
  private final Function<ClassLoader, Connectors> connectors;
  private final Launch launch;

  protected ConnectorTables(String name) {
    this(name, Connectors::visibleTo, new PlainFlink());
  }

  public ConnectorTables(String name, Function<ClassLoader, Connectors> connectors, Launch launch) {
    this.name = name;
    this.connectors = connectors;
    this.launch = launch;
  }

  @Override
  public final String factoryIdentifier() {
    return name + SUFFIX;
  }

  @Override
  public final Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public final Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public final DynamicTableSource createDynamicTableSource(Context context) {
    Connector connector = connector(context);
    TableOptions options = options(connector, context);
    Options reader = options.reader();
    launch.reads(connector, reader);
    DeclaredTable table = declared(context, options.own());
    ScanTable plain =
        new ScanTable(
            table,
            connector.scanChanges(reader, table.key()),
            (selection, job) -> connector.openScan(reader, selection, job),
            connector.readableMetadata());
    if (connector.scansPartitions()) {
      return new PartitionedTable(plain);
    }
    return connector.capabilities().contains(Capability.FILTERED_QUERY)
        ? new FilteringTable(plain)
        : plain;
  }

  @Override
  public final DynamicTableSink createDynamicTableSink(Context context) {
    Connector connector = connector(context);
    if (!connector.writes()) {
      throw new RefusedException(
          "Table "
              + context.getObjectIdentifier().getObjectName()
              + " cannot be written: "
              + factoryIdentifier()
              + " only reads.");
    }
    TableOptions options = options(connector, context);
    Options writer = options.writer();
    DeclaredTable table = declared(context, options.own());
    launch.writes(connector, writer, new Declaration(table.columns(), table.key(), Map.of()));
    return new SinkTable(
        table,
        job -> connector.openSink(writer, job),
        connector.takes(writer, table.key()),
        connector.writableMetadata());
  }

  private DeclaredTable declared(Context context, Options own) {
    return DeclaredTable.of(context, own, launch);
  }

  private TableOptions options(Connector connector, Context context) {
    DeclaredTable table = declared(context, TableOptions.defaults());

    return new TableOptions(
        table.name(),
        connector,
        new Declaration(table.columns(), table.key(), respelt(connector, context)),
        launch);
  }

  private static Map<String, String> respelt(Connector connector, Context context) {
    Map<String, String> options = new LinkedHashMap<>();
    connector
        .respelt(context.getCatalogTable().getOptions())
        .forEach(
            (key, value) -> {
              if (!options.computeIfAbsent(connector.sqlName(key), absent -> value).equals(value)) {
                throw new RefusedException(
                    context.getObjectIdentifier().getObjectName()
                        + "."
                        + key
                        + ": contradicts another spelling of "
                        + connector.sqlName(key)
                        + ". Keep one of the two.");
              }
            });
    return options;
  }

  private Connector connector(Context context) {
    Connectors installed = connectors.apply(context.getClassLoader());
    return installed
        .named(name)
        .orElseThrow(
            () ->
                new RefusedException(
                    "There is no connector \""
                        + factoryIdentifier()
                        + "\". "
                        + Suggestions.offer(
                            factoryIdentifier(),
                            installed.all().stream().map(each -> each.name() + SUFFIX).toList())));
  }
}
