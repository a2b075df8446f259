-- Keeps each shop's total in MySQL in step with a PostgreSQL table of orders.
-- bin/chunjun run live-totals.sql -p source=jdbc:postgresql://... -p target=jdbc:mysql://... \
--   -p user=... -p password=...

SET 'execution.checkpointing.interval' = '1s';

CREATE TABLE orders (
  id INT, shop INT, amount DECIMAL(9, 2), PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'pgwal-x', 'url' = '${source}', 'table-list' = 'orders', 'snapshot' = 'true',
  'username' = '${user}', 'password' = '${password}'
);

CREATE TABLE totals (
  shop INT, amount DECIMAL(20, 2), PRIMARY KEY (shop) NOT ENFORCED
) WITH (
  'connector' = 'mysql-x', 'url' = '${target}', 'table-name' = 'totals',
  'username' = '${user}', 'password' = '${password}'
);

INSERT INTO totals SELECT shop, SUM(amount) FROM orders GROUP BY shop;
