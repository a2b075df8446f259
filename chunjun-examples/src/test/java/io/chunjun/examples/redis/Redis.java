package io.chunjun.examples.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import io.chunjun.examples.brokers.Daemon;
import io.chunjun.examples.brokers.Jobs;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Debian's Redis on a free loopback port, with its own client. It keeps nothing on disk. */
public final class Redis implements AutoCloseable {
  private static final Supplier<Redis> SHARED = Suppliers.memoize(Redis::new);

  final int port = Programs.freePort();
  final Daemon daemon;

  /** The settings are lines of its configuration. */
  public Redis(String... settings) {
    this(List.of(), settings);
  }

  private Redis(List<String> flags, String... settings) {
    Path folder = Cli.newPath("");
    assertThat(folder.toFile().mkdir()).isTrue();
    Path file =
        Cli.file(
            ".conf",
            String.join(
                "\n",
                "bind 127.0.0.1",
                "port " + port,
                "dir \"" + folder + "\"",
                "requirepass " + TestDatabase.PASSWORD,
                flags.isEmpty()
                    ? "save \"\"\nrepl-diskless-sync-delay 0\nmasterauth " + TestDatabase.PASSWORD
                    : "",
                String.join("\n", settings)));
    ProcessBuilder command =
        new ProcessBuilder(
            Programs.find("redis-server", "redis-server").toString(), file.toString());
    command.command().addAll(flags);
    daemon = new Daemon(command, port);
  }

  static Redis shared() {
    return SHARED.get();
  }

  static Redis sentinelOf(Redis master) {
    return new Redis(
        List.of("--sentinel"),
        "sentinel monitor main 127.0.0.1 " + master.port + " 1",
        "sentinel auth-pass main " + TestDatabase.PASSWORD,
        "sentinel down-after-milliseconds main 1000");
  }

  static Redis clusterNode() {
    return new Redis("cluster-enabled yes", "cluster-port " + Programs.freePort());
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  public String url(String path) {
    return "redis://:"
        + URLEncoder.encode(TestDatabase.PASSWORD, UTF_8)
        + "@"
        + address()
        + "/"
        + path;
  }

  /** One command, by redis-cli. */
  public String ask(Object... words) {
    return client("", words);
  }

  /** A command on each line, which follows a cluster's redirects. */
  String run(String lines) {
    return client(lines + "\n", "-c").replaceAll("(?m)^-> Redirected.*\n", "");
  }

  public ProcessBuilder command(Object... words) {
    ProcessBuilder command =
        new ProcessBuilder(
            Programs.find("redis-cli", "redis-tools").toString(), "--raw", "-p", "" + port);
    Stream.of(words).map(String::valueOf).forEach(command.command()::add);
    command.environment().put("REDISCLI_AUTH", TestDatabase.PASSWORD);
    return command;
  }

  List<String> keys(String pattern) {
    return ask("--scan", "--pattern", pattern).lines().sorted().toList();
  }

  Map<String, String> hash(String key) {
    Map<String, String> fields = new TreeMap<>();
    Lists.partition(run("hgetall \"" + key.replace("\\", "\\\\") + "\"").lines().toList(), 2)
        .forEach(pair -> fields.put(pair.get(0), pair.get(1)));
    return fields;
  }

  Object[] login() {
    return new Object[] {"hostPort", address(), "password", TestDatabase.PASSWORD};
  }

  JobBuilder reader(String prefix, Object... options) {
    return Jobs.from("redis", login()).reading("keyPrefix", prefix).reading(options);
  }

  public JobBuilder writer(JobBuilder job, Object... options) {
    return job.writerNamed("redis").writing(login()).writing(options);
  }

  String table(String name, String columns, String prefix, Object... options) {
    return "CREATE TABLE "
        + name
        + " ("
        + columns
        + ") "
        + Sql.with(
            Jobs.join(
                new Object[] {
                  "connector",
                  "redis-x",
                  "url",
                  address(),
                  "password",
                  TestDatabase.PASSWORD,
                  "table-name",
                  prefix
                },
                options));
  }

  @Override
  public void close() {
    daemon.close();
  }

  private String client(String input, Object... words) {
    return Programs.run(command(words), input).orThrow().strip();
  }
}
