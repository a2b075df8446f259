package io.chunjun.examples.bench;

import io.chunjun.connector.kit.TestDatabase;

/** A table of twelve columns, with the same rows in MariaDB and PostgreSQL. */
final class Sales {
  static final String DECLARED =
      "id BIGINT, buyer INT, items INT, state SMALLINT, total DECIMAL(12,2), reference STRING,"
          + " label STRING, street STRING, due DATE, placed TIMESTAMP(6), remark STRING, settled"
          + " BOOLEAN";

  private static final String TABLE =
      """
      create table sale (id bigint primary key, buyer int not null, items int not null, state smallint not null,
        total decimal(12,2) not null, reference varchar(32) not null, label varchar(64) not null,
        street varchar(128) not null, due date not null, placed TIMESTAMP not null, remark text, settled boolean not null);
      """;
  private static final String IN_POSTGRES =
      """
      select n, (n * 7919 % 250000)::int, (1 + n % 12)::int, (n % 6)::smallint, (n * 104729 % 10000000 / 100.0)::decimal(12,2),
        'S-' || lpad(n::text, 14, '0'), (array['买家', 'Käufer ', 'Buyer '])[1 + n % 3] || n % 8191,
        n % 811 || (array[' Long Harbour Road, Northtown', '号 北京市朝阳区建国路'])[1 + n % 2],
        date '2022-01-01' + (n % 1000)::int, timestamp '2022-01-01' + n * interval '7 seconds',
        case when n % 4 > 0 then md5(n::text) end, n % 3 = 0
      from generate_series(1, ROWS::bigint) n
      """;
  private static final String IN_MARIADB =
      """
      select seq, seq * 7919 % 250000, 1 + seq % 12, seq % 6, seq * 104729 % 10000000 / 100,
        concat('S-', lpad(seq, 14, '0')), concat(elt(1 + seq % 3, '买家', 'Käufer ', 'Buyer '), seq % 8191),
        concat(seq % 811, elt(1 + seq % 2, ' Long Harbour Road, Northtown', '号 北京市朝阳区建国路')),
        '2022-01-01' + interval seq % 1000 day, '2022-01-01' + interval seq * 7 second,
        if(seq % 4 > 0, md5(seq), null), seq % 3 = 0 from seq_1_to_ROWS
      """;

  private Sales() {}

  static TestDatabase create(TestDatabase database) {
    database.sql(isMariaDb(database) ? TABLE.replace("TIMESTAMP", "datetime") : TABLE);
    return database;
  }

  static TestDatabase fill(TestDatabase database, long rows) {
    database.sql(
        "insert into sale "
            + (isMariaDb(database)
                    ? IN_MARIADB + "; analyze table sale"
                    : IN_POSTGRES + "; vacuum analyze sale")
                .replace("ROWS", "" + rows));
    return database;
  }

  static void clear(TestDatabase database) {
    database.sql(isMariaDb(database) ? "truncate sale" : "truncate sale; checkpoint");
  }

  /** Of every value. It differs between the systems. */
  static String checksum(TestDatabase database) {
    return database.sql(
        isMariaDb(database)
            ? "checksum table sale"
            : "select count(*), sum(hash_record_extended(sale, 0)) from sale");
  }

  /** The checksum of so many rows, which the target makes by itself. */
  static String expected(TestDatabase target, long rows) {
    clear(target);
    return checksum(fill(target, rows));
  }

  static boolean isMariaDb(TestDatabase database) {
    return database.connector().equals("mysql");
  }
}
