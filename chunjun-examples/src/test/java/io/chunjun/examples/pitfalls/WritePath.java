package io.chunjun.examples.pitfalls;

import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Each way by which rows reach a table. The tables that these write have the key {@code id}. */
enum WritePath {
  BULK(),
  STATEMENTS("insertSqlMode", "insert"),
  UPSERT("writeMode", "upsert"),
  UPSERT_BY_STATEMENTS("writeMode", "upsert", "insertSqlMode", "insert"),
  REPLACE("writeMode", "replace"),
  IGNORE("writeMode", "ignore");

  private final List<Object> options;

  WritePath(Object... options) {
    this.options = List.of(options);
  }

  JobBuilder of(JobBuilder job) {
    return job.writing(options.toArray());
  }

  boolean overwrites() {
    return this == UPSERT || this == UPSERT_BY_STATEMENTS || this == REPLACE;
  }

  /** Every engine with every path. */
  static Stream<Arguments> onEachEngine() {
    return Stream.of(Engine.values())
        .flatMap(engine -> Stream.of(values()).map(path -> Arguments.of(engine, path)));
  }

  static Stream<Arguments> overwritingOnEachEngine() {
    return onEachEngine().filter(arguments -> ((WritePath) arguments.get()[1]).overwrites());
  }
}
