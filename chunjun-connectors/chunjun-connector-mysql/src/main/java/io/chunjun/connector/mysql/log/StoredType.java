package io.chunjun.connector.mysql.log;

import java.util.stream.Stream;

/** The ways in which a rows event stores a value. */
enum StoredType {
  INT8(1, 0),
  INT16(2, 0),
  INT24(9, 0),
  INT32(3, 0),
  INT64(8, 0),
  FLOAT(4, 1),
  DOUBLE(5, 1),
  DECIMAL(246, 2),
  BIT(16, 2),
  YEAR(13, 0),
  DATE(10, 0),
  TIME(19, 1),
  DATETIME(18, 1),
  TIMESTAMP(17, 1),
  OLD_TIME(11, 0),
  OLD_DATETIME(12, 0),
  OLD_TIMESTAMP(7, 0),
  CHAR(254, 2),
  VARCHAR(15, 2),
  COMPRESSED_VARCHAR(141, 2),
  BLOB(252, 1),
  COMPRESSED_BLOB(140, 1),
  ENUM(247, 2),
  SET(248, 2),
  JSON(245, 1),
  GEOMETRY(255, 1),
  VECTOR(242, 1);

  private final int code;
  private final int detailBytes;

  StoredType(int code, int detailBytes) {
    this.code = code;
    this.detailBytes = detailBytes;
  }

  static StoredType of(int code) {
    return Stream.of(values())
        .filter(type -> type.code == code)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("a column has the unknown type " + code));
  }

  int detailBytes() {
    return detailBytes;
  }
}
