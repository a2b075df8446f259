package io.chunjun.connector.flinkcdc;

import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.connectors.base.source.assigner.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceOptions;
import org.apache.flink.cdc.connectors.postgres.table.PostgreSQLTableFactory;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** The SQL connector {@code postgres-cdc}. */
public final class PostgresCdcTables implements DynamicTableSourceFactory {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z0-9_]{1,63}");
  private static final String PLUGIN = "pgoutput";
  private static final ConfigOption<Boolean> PROTECT_WRITES =
      ConfigOptions.key("protect-writes").booleanType().defaultValue(true);

  @Override
  public String factoryIdentifier() {
    return MySqlCdcConnector.POSTGRES;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return new PostgreSQLTableFactory().requiredOptions();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Sets.union(
        new PostgreSQLTableFactory().optionalOptions(), Set.of(WithClause.ROUND, PROTECT_WRITES));
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    WithClause with = new WithClause(this, context, WithClause.DEBEZIUM);
    PostgresOrigin origin = origin(with);
    with.fixShared(origin);
    with.fix(
        PostgresSourceOptions.DECODING_PLUGIN_NAME.key(), PLUGIN, "The others hide a TRUNCATE.");
    with.fix(
        PostgresSourceOptions.SCAN_STARTUP_MODE.key(),
        "initial",
        "To read without a snapshot: " + origin.instead());
    Map<String, String> needed = new HashMap<>(ExactValues.settings("postgresql"));
    needed.put("publication.name", origin.publication());
    needed.put("publication.autocreate.mode", "disabled");
    needed.put("truncate.handling.mode", "include");
    needed.put("plugin.name", PLUGIN);
    needed.put("message.prefix.exclude.list", PostgresSlot.MARK_PREFIX);
    Properties debezium = with.debezium(needed, origin);
    return new CdcTable(
        context,
        with,
        origin,
        List.of("database_name", "schema_name", "table_name", "op_ts", "row_kind"),
        rows -> {
          Source<RowData, SourceSplitBase, PendingSplitsState> source =
              builder(with, origin).debeziumProperties(debezium).deserializer(rows).build();
          return new GuardedSource<>(
              source,
              task -> new SlotReader(source.createReader(task), origin),
              origin,
              rows.columns());
        });
  }

  /** Debezium puts both names into its statements as they are. */
  private static PostgresOrigin origin(WithClause with) {
    String slot = with.get(PostgresSourceOptions.SLOT_NAME);
    String publication = with.under(WithClause.DEBEZIUM).getProperty("publication.name", slot);
    if (!PLAIN_NAME.matcher(slot).matches() || !PLAIN_NAME.matcher(publication).matches()) {
      throw with.refusal(
          PostgresSourceOptions.SLOT_NAME.key(),
          "the slot and its publication need names of up to 63 small letters, digits and"
              + " underscores.");
    }
    Properties login = with.under(WithClause.DEBEZIUM + "database.");
    login.setProperty("user", with.get(PostgresSourceOptions.USERNAME));
    login.setProperty("password", with.get(PostgresSourceOptions.PASSWORD));
    String schemas = with.get(PostgresSourceOptions.SCHEMA_NAME);
    return new PostgresOrigin(
        with.get(PostgresSourceOptions.HOSTNAME),
        with.get(PostgresSourceOptions.PG_PORT),
        with.get(PostgresSourceOptions.DATABASE_NAME),
        login,
        schemas,
        "(" + schemas + ")\\.(" + with.get(PostgresSourceOptions.TABLE_NAME) + ")",
        slot,
        publication,
        with.skipsTruncates(),
        with.get(PROTECT_WRITES));
  }

  private static PostgresSourceBuilder<RowData> builder(WithClause with, PostgresOrigin origin) {
    return PostgresSourceBuilder.PostgresIncrementalSource.<RowData>builder()
        .hostname(origin.host())
        .port(origin.port())
        .database(origin.database())
        .username(with.get(PostgresSourceOptions.USERNAME))
        .password(with.get(PostgresSourceOptions.PASSWORD))
        .schemaList(origin.schemas())
        .tableList(origin.tables())
        .slotName(origin.slot())
        .decodingPluginName(PLUGIN)
        .skipSnapshotBackfill(true)
        .splitSize(with.get(PostgresSourceOptions.SCAN_INCREMENTAL_SNAPSHOT_CHUNK_SIZE))
        .splitMetaGroupSize(with.get(PostgresSourceOptions.CHUNK_META_GROUP_SIZE))
        .chunkKeyColumn(with.get(PostgresSourceOptions.SCAN_INCREMENTAL_SNAPSHOT_CHUNK_KEY_COLUMN))
        .distributionFactorUpper(
            with.get(PostgresSourceOptions.SPLIT_KEY_EVEN_DISTRIBUTION_FACTOR_UPPER_BOUND))
        .distributionFactorLower(
            with.get(PostgresSourceOptions.SPLIT_KEY_EVEN_DISTRIBUTION_FACTOR_LOWER_BOUND))
        .fetchSize(with.get(PostgresSourceOptions.SCAN_SNAPSHOT_FETCH_SIZE))
        .connectTimeout(with.get(PostgresSourceOptions.CONNECT_TIMEOUT))
        .connectMaxRetries(with.get(PostgresSourceOptions.CONNECT_MAX_RETRIES))
        .connectionPoolSize(with.get(PostgresSourceOptions.CONNECTION_POOL_SIZE))
        .heartbeatInterval(with.get(PostgresSourceOptions.HEARTBEAT_INTERVAL))
        .closeIdleReaders(
            with.get(PostgresSourceOptions.SCAN_INCREMENTAL_CLOSE_IDLE_READER_ENABLED))
        .assignUnboundedChunkFirst(
            with.get(PostgresSourceOptions.SCAN_INCREMENTAL_SNAPSHOT_UNBOUNDED_CHUNK_FIRST_ENABLED))
        .lsnCommitCheckpointsDelay(
            with.get(PostgresSourceOptions.SCAN_LSN_COMMIT_CHECKPOINTS_DELAY));
  }
}
