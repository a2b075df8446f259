package io.chunjun.examples.bench;

/** A table of twelve columns in PostgreSQL. */
final class Sales {
  static final String TABLE =
      """
      create table sale (id bigint primary key, buyer int not null, items int not null, state smallint not null,
        total decimal(12,2) not null, reference varchar(32) not null, label varchar(64) not null,
        street varchar(128) not null, due date not null, placed timestamp not null, remark text, settled boolean not null);
      """;
  static final String FILL =
      """
      insert into sale select n, n * 7919 % 250000, 1 + n % 12, n % 6, n * 104729 % 10000000 / 100.0,
        'S-' || lpad(n::text, 14, '0'), (array['买家', 'Käufer ', 'Buyer '])[1 + n % 3] || n % 8191,
        n % 811 || (array[' Long Harbour Road, Northtown', '号 北京市朝阳区建国路'])[1 + n % 2],
        date '2022-01-01' + (n % 1000)::int, timestamp '2022-01-01' + n * interval '7 seconds',
        case when n % 4 > 0 then md5(n::text) end, n % 3 = 0
      from generate_series(1, ROWS::bigint) n
      """;
  static final String CHECKSUM = "select count(*), sum(hashtextextended(sale::text, 0)) from sale";

  private Sales() {}
}
