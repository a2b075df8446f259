package io.chunjun.examples.bench;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.redis.Redis;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/** A table into hashes, beside a plain loop on the same two clients. */
class RedisBenchmark {
  private static final int ROWS_IN_PIPELINE = 5_000;

  /** The sum does not depend on the order of keys or fields. */
  private static final String CHECKSUM =
      """
      local sum, keys = 0, redis.call('keys', 'sale:*')
      for _, key in ipairs(keys) do
        local row = redis.call('hmget', key, 'id', 'buyer', 'items', 'state', 'total', 'reference', 'label', 'street', 'due', 'placed', 'remark')
        row[11] = row[11] or ''
        sum = sum + tonumber(string.sub(redis.sha1hex(table.concat(row, '|')), 1, 6), 16)
      end
      return {#keys, sum}
      """;

  @AutoClose private final MariaDb mariaDb = new MariaDb();
  @AutoClose private final Redis redis = new Redis();

  /** The plain loop: the source's URL, and Redis's address. */
  public static void main(String[] arguments) throws SQLException {
    try (java.sql.Connection source =
            DriverManager.getConnection(arguments[0], TestDatabase.USER, TestDatabase.PASSWORD);
        Statement query = source.createStatement();
        Connection target =
            new Connection(
                HostAndPort.from(arguments[1]),
                DefaultJedisClientConfig.builder()
                    .serverDefaultProtocol()
                    .password(TestDatabase.PASSWORD)
                    .build())) {
      query.setFetchSize(ROWS_IN_PIPELINE);
      ResultSet rows = query.executeQuery("select * from sale");
      ResultSetMetaData columns = rows.getMetaData();
      int pending = 0;
      while (rows.next()) {
        List<String> words = new ArrayList<>(List.of("sale:" + rows.getString(1)));
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          String value = rows.getString(i);
          if (value != null) {
            words.add(columns.getColumnName(i));
            words.add(value);
          }
        }
        target.sendCommand(Protocol.Command.HSET, words.toArray(String[]::new));
        if (++pending == ROWS_IN_PIPELINE) {
          target.getMany(pending);
          pending = 0;
        }
      }
      target.getMany(pending);
    }
  }

  @Test
  void hashes() {
    long rows = Race.scaled(1_000_000);
    TestDatabase source = Sales.fill(Sales.create(mariaDb.newDatabase()), rows);
    Path job =
        redis
            .writer(JobBuilder.from(source, "sale"), "keyPrefix", "sale", "keyColumns", "id")
            .channels(2)
            .file();

    new Race(
            "MariaDB to Redis, " + Race.count(rows) + " hashes",
            () -> redis.ask("flushall"),
            () -> redis.ask("eval", CHECKSUM, 0).replace('\n', '|'))
        .with(Race.OURS, () -> Race.chunjun("run", job))
        .with(
            "Plain loop",
            () ->
                Race.main(
                    RedisBenchmark.class,
                    source.jdbcUrl().replace("jdbc:mysql:", "jdbc:mariadb:"),
                    redis.address()))
        .run(
            source.sql(
                "select count(*), sum(cast(conv(left(sha1(concat_ws('|', id, buyer, items, state,"
                    + " total, reference, label, street, due, placed, coalesce(remark, ''))), 6),"
                    + " 16, 10) as unsigned)) from sale"));
  }
}
