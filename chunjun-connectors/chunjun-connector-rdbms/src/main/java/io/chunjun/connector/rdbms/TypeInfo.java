package io.chunjun.connector.rdbms;

import io.chunjun.connector.jdbc.dialect.Session;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The types that a database offers, from the driver's {@code getTypeInfo}. */
record TypeInfo(List<Offered> types) {
  /** What is assumed without a connection. */
  static final TypeInfo STANDARD =
      new TypeInfo(
          List.of(
              new Offered("BOOLEAN", Types.BOOLEAN, 1),
              new Offered("SMALLINT", Types.SMALLINT, 5),
              new Offered("INTEGER", Types.INTEGER, 10),
              new Offered("BIGINT", Types.BIGINT, 19),
              new Offered("REAL", Types.REAL, 24),
              new Offered("DOUBLE PRECISION", Types.DOUBLE, 53),
              new Offered("DECIMAL", Types.DECIMAL, 38),
              new Offered("DATE", Types.DATE, 10),
              new Offered("TIME", Types.TIME, 18),
              new Offered("TIMESTAMP", Types.TIMESTAMP, 29),
              new Offered("TIMESTAMP WITH TIME ZONE", Types.TIMESTAMP_WITH_TIMEZONE, 35),
              new Offered("VARCHAR", Types.VARCHAR, 4_000),
              new Offered("VARBINARY", Types.VARBINARY, 4_000),
              new Offered("CLOB", Types.CLOB, Integer.MAX_VALUE),
              new Offered("BLOB", Types.BLOB, Integer.MAX_VALUE)));

  /** A type, with its greatest length or precision. */
  record Offered(String name, int code, long most) {}

  static TypeInfo of(DatabaseMetaData metaData) throws SQLException {
    return new TypeInfo(
        Session.all(
            metaData.getTypeInfo(),
            row ->
                new Offered(
                    row.getString("TYPE_NAME"),
                    row.getInt("DATA_TYPE"),
                    row.getLong("PRECISION"))));
  }

  /** The first of these names that is offered. */
  Optional<Offered> named(String... names) {
    return Stream.of(names)
        .flatMap(name -> types.stream().filter(type -> type.name.equalsIgnoreCase(name)))
        .findFirst();
  }

  /** A familiar name is preferred, since a driver may list odd types first under a code. */
  Optional<Offered> find(int code, String... names) {
    return named(names).or(() -> types.stream().filter(type -> type.code == code).findFirst());
  }
}
