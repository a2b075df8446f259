package io.chunjun.examples.verify;

import io.chunjun.examples.Engine;
import java.util.List;

/** Each engine's types, with values that differ from each other as little as they can. */
final class Types {
  /** The values are SQL. */
  record Type(String declaration, List<String> values) {}

  private static final String TEXTS = "''|'a'|'A'|'a '|'ä'|'NULL'|'1:a'|','|'😀'|'😁'";

  private static final String OF_MARIADB =
      """
      tinyint(1)|0|1|-128
      smallint unsigned|0|65535
      mediumint|-8388608|0
      int(6) zerofill|7|70
      bigint|9007199254740992|9007199254740993|-9223372036854775808
      bigint unsigned|18446744073709551615|18446744073709551614
      year|0|2000|2155
      decimal(12,2)|0|0.01|-0.01|100|1
      decimal(65,30)|1|1.000000000000000000000000000001|99999999999999999999999999999999999
      float|0|1234567|1234568|0.1|1e-30
      double|0|0.1|0.10000000000000002|1e15|0.00001|-1.7976931348623157e308
      bit(1)|0|1
      bit(10)|0|1|512
      date|'0001-01-01'|'1582-10-10'|'2020-10-10'|'2020-10-01'
      time|'00:00:00'|'00:00:10'|'838:59:59'|'-00:00:10'
      time(6)|'12:00:00'|'12:00:00.000001'|'12:00:00.1'|'-00:00:00.25'
      datetime|'2024-03-10 02:30:00'|'2024-03-10 02:30:10'|'9999-12-31 23:59:59'
      datetime(6)|'1969-12-31 23:59:59.999999'|'1970-01-01'|'1970-01-01 00:00:00.00001'
      timestamp(3) null|'2024-11-03 05:30:00'|'2024-11-03 06:30:00'|'2024-11-03 06:30:00.01'
      char(4)|''|'a'|'A'|' a'
      varchar(9) charset utf8mb4|TEXTS
      text charset utf8mb4 collate utf8mb4_unicode_ci|TEXTS
      varchar(9) charset latin1|''|'é'|'è'|'€'
      enum('a','b','c')|'a'|'b'
      set('x','y','z')|''|'x'|'x,z'
      json|'null'|'{"a": 1}'|'{"a": 1.0000000000000000001}'|'{"a": "1"}'|'[1, 2]'|'[2, 1]'
      uuid|'00000000-0000-0000-0000-000000000001'|'f0000000-0000-1000-8000-000000000001'
      inet6|'::1'|'::2'
      binary(2)|x'0000'|x'0001'
      varbinary(4)|x''|x'00'|x'0000'|x'ff'
      blob|x''|x'2c'|x'fffe'
      point|point(1, 2)|point(2, 1)
      """;

  private static final String OF_POSTGRESQL =
      """
      boolean|true|false
      smallint|0|-32768
      integer|1|10
      bigint|9007199254740992|9007199254740993
      oid|0|4294967295
      numeric(12,2)|0|0.01|100|1
      numeric(65,30)|1|1.000000000000000000000000000001
      numeric|7000|7|0.00000000000000000000123
      money|1|1.01
      real|0|1234567|1234568|0.1|1e-30
      double precision|0|0.1|0.10000000000000002|1e15|0.00001
      date|'0001-01-01'|'1582-10-10'|'2020-10-10'
      time|'00:00:00'|'24:00:00'|'00:00:00.000001'|'00:00:10'
      interval|'1 day'|'24:00:00'|'-00:00:00.25'|'1 mon'
      timestamp|'1969-12-31 23:59:59.999999'|'1970-01-01'|'1970-01-01 00:00:00.00001'
      timestamptz|'2024-11-03 05:30Z'|'2024-11-03 06:30Z'|'2024-11-03 06:30:00.01Z'
      char(4)|''|'a'|'A'|' a'
      varchar(9)|TEXTS
      text|TEXTS
      bytea|''|'\\x00'|'\\x0000'|'\\xff'
      json|'null'|'{"a": 1}'|'{"a": "1"}'|'[1, 2]'|'[2, 1]'
      jsonb|'null'|'{"a": 1}'|'{"a": 1.0000000000000000001}'|'{"b": 1}'
      uuid|'00000000-0000-0000-0000-000000000001'|'f0000000-0000-1000-8000-000000000001'
      bit(3)|'001'|'100'
      varbit(5)|''|'0'|'00'
      inet|'192.0.2.1'|'192.0.2.1/24'
      text[]|'{}'|'{""}'|'{NULL}'|'{"NULL"}'
      int4range|'[1,3)'|'[1,4)'
      """;

  private static final String OF_SQLITE =
      """
      boolean|0|1
      integer|9007199254740992|9007199254740993|0
      decimal(12,2)|0|0.01|100
      real|0|0.1|0.10000000000000002|1e15
      date|'0001-01-01'|'2020-10-10'
      time|'00:00:00'|'00:00:00.000001'
      datetime|'1969-12-31 23:59:59.999999'|'1970-01-01 00:00:00'
      timestamptz|'2024-11-03 05:30:00+00:00'|'2024-11-03 06:30:00+00:00'
      text|TEXTS
      json_text|'{"a": 1}'|'{"a": "1"}'
      blob|x''|x'00'|x'ff'
      |'a'|2|2.5|''
      """;

  private Types() {}

  static List<Type> of(Engine engine) {
    String table =
        switch (engine) {
          case MARIADB -> OF_MARIADB;
          case POSTGRESQL -> OF_POSTGRESQL;
          case SQLITE -> OF_SQLITE;
        };
    return table
        .replace("TEXTS", TEXTS)
        .lines()
        .map(line -> List.of((line + "|null").split("\\|")))
        .map(cells -> new Type(cells.get(0), cells.subList(1, cells.size())))
        .toList();
  }
}
