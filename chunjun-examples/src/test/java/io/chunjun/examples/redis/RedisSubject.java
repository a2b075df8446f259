package io.chunjun.examples.redis;

import static io.chunjun.examples.JobBuilder.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.connector.kit.contract.Launcher;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.connector.kit.contract.SubjectSettings;
import io.chunjun.connector.kit.contract.TestColumn;
import io.chunjun.connector.kit.contract.TestRow;
import io.chunjun.connector.kit.contract.TestTable;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/**
 * The keys of the server in the settings hostPort, username and password, for the contract suite.
 * The setting type is hash or string. Only a single server can be tested.
 */
public final class RedisSubject implements Subject {
  private final Properties settings;
  private final boolean isHash;

  public RedisSubject(Properties settings, Launcher unused) {
    this.settings = settings;
    this.isHash = settings.getProperty("type", "hash").equals("hash");
  }

  @Override
  public String connector() {
    return "redis";
  }

  @Override
  public TestTable table(String name, TestTable.Shape shape) {
    return new Prefix(name);
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return options.with("hostPort", "url", "127.0.0.1:" + port);
  }

  @Override
  public boolean needsKey() {
    return true;
  }

  @Override
  public List<String> secrets() {
    return SubjectSettings.secretsIn(settings, "password");
  }

  private final class Prefix implements TestTable {
    private final String name;
    private final Connection client =
        new Connection(
            HostAndPort.from(settings.getProperty("hostPort")),
            DefaultJedisClientConfig.builder()
                .serverDefaultProtocol()
                .user(settings.getProperty("username"))
                .password(settings.getProperty("password"))
                .build());

    Prefix(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public void create() {}

    @Override
    public JobOptions reader() {
      return common()
          .inJson(
              "column",
              TestColumn.ALL.stream()
                  .map(column -> object("name", column.label(), "type", column.sqlType()))
                  .toList());
    }

    @Override
    public JobOptions writer() {
      return common().inJson("keyColumns", "id").inJson("column", reader().json().get("column"));
    }

    @Override
    public void put(List<TestRow> rows) {
      for (TestRow row : rows) {
        byte[] key = bytes(name + "_" + row.id());
        if (!isHash) {
          call(Protocol.Command.SET, key, bytes(row.json()));
          continue;
        }
        for (TestColumn column : TestColumn.ALL) {
          String value = row.get(column);
          if (value != null) {
            call(
                Protocol.Command.HSET,
                key,
                bytes(column.label()),
                column == TestColumn.BIN ? Base64.getDecoder().decode(value) : bytes(value));
          }
        }
      }
    }

    @Override
    public List<TestRow> rows() {
      return keys().stream().map(this::row).toList();
    }

    @Override
    public void close() {
      keys().forEach(key -> call(Protocol.Command.DEL, key));
      client.close();
    }

    private JobOptions common() {
      return SubjectSettings.optionsIn(settings, "username", "password", "type")
          .with("hostPort", "url", settings.getProperty("hostPort"))
          .with("keyPrefix", "table-name", name)
          .inJson("keyFieldDelimiter", "_");
    }

    private TestRow row(byte[] key) {
      if (!isHash) {
        return TestRow.ofJson(new String((byte[]) call(Protocol.Command.GET, key), UTF_8));
      }
      TestRow row = TestRow.of(0);
      for (List<?> pair : Lists.partition((List<?>) call(Protocol.Command.HGETALL, key), 2)) {
        TestColumn column =
            TestColumn.valueOf(new String((byte[]) pair.get(0), UTF_8).toUpperCase(Locale.ROOT));
        byte[] value = (byte[]) pair.get(1);
        row =
            row.with(
                column,
                column == TestColumn.BIN
                    ? Base64.getEncoder().encodeToString(value)
                    : new String(value, UTF_8));
      }
      return row;
    }

    private List<byte[]> keys() {
      return ((List<?>) call(Protocol.Command.KEYS, bytes(name + "_*")))
          .stream().map(byte[].class::cast).toList();
    }

    private Object call(Protocol.Command command, byte[]... arguments) {
      client.sendCommand(command, arguments);
      return client.getOne();
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
