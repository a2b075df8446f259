BEGIN;

CREATE TABLE customer (
  id INTEGER PRIMARY KEY,
  name VARCHAR(60) NOT NULL,
  email VARCHAR(80) NOT NULL,
  city VARCHAR(40),
  joined DATE NOT NULL
);
CREATE UNIQUE INDEX customer_email ON customer (email);

CREATE TABLE product (
  sku VARCHAR(12) NOT NULL PRIMARY KEY,
  title VARCHAR(80) NOT NULL,
  price DECIMAL(9,2) NOT NULL,
  in_stock BOOLEAN NOT NULL DEFAULT 1,
  thumbnail BLOB
);

CREATE TABLE purchase (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customer (id),
  placed DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
  note TEXT
);
CREATE INDEX purchase_customer ON purchase (customer_id);

CREATE TABLE purchase_line (
  purchase_id INTEGER NOT NULL REFERENCES purchase (id) ON DELETE CASCADE,
  line INTEGER NOT NULL,
  sku VARCHAR(12) NOT NULL REFERENCES product (sku),
  quantity INTEGER NOT NULL DEFAULT 1,
  PRIMARY KEY (purchase_id, line)
);

CREATE VIEW revenue AS
  SELECT sku, sum(quantity * price) AS amount FROM purchase_line JOIN product USING (sku) GROUP BY sku;

CREATE TEMP TABLE number AS
  WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 40000) SELECT n FROM up;

INSERT INTO customer
  SELECT n, 'Customer ' || n, 'customer' || n || '@shop.example',
         CASE n % 5 WHEN 0 THEN '杭州' WHEN 1 THEN 'São Paulo' WHEN 2 THEN 'Zürich' WHEN 3 THEN 'Nairobi' END,
         date('2020-01-01', (n % 1500) || ' days')
  FROM number WHERE n <= 5000;

INSERT INTO product
  SELECT printf('SKU-%05d', n), 'Product ' || n, (n * 7919 % 20000 + 99) / 100.0, n % 9 > 0,
         CASE WHEN n % 3 = 0 THEN randomblob(48) END
  FROM number WHERE n <= 500;

INSERT INTO purchase
  SELECT n, n * 31 % 5000 + 1, datetime('2024-01-01', (n * 677) || ' seconds'),
         CASE WHEN n % 11 = 0 THEN 'Leave at the door, "carefully"' END
  FROM number;

INSERT INTO purchase_line
  SELECT purchase.id, n, printf('SKU-%05d', (purchase.id * 13 + n * 101) % 500 + 1), n
  FROM purchase JOIN (SELECT n FROM number LIMIT 4) ON n <= purchase.id % 4 + 1;

COMMIT;
