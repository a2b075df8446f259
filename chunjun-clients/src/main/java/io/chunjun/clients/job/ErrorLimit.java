package io.chunjun.clients.job;

import java.math.BigDecimal;

/**
 * How many bad rows a run may leave out.
 *
 * @param share of the rows read, from 0 to 1; it is checked once they are all read
 */
public record ErrorLimit(long rows, BigDecimal share) {
  public static final ErrorLimit NONE = rows(0);

  public static ErrorLimit rows(long most) {
    return new ErrorLimit(most, BigDecimal.ONE);
  }

  public static ErrorLimit share(BigDecimal most) {
    return most.signum() == 0 ? NONE : new ErrorLimit(Long.MAX_VALUE, most);
  }

  public boolean allows(long dirty, long read) {
    return dirty <= rows
        && BigDecimal.valueOf(dirty).compareTo(share.multiply(BigDecimal.valueOf(read))) <= 0;
  }

  @Override
  public String toString() {
    return rows == Long.MAX_VALUE
        ? share.movePointRight(2).stripTrailingZeros().toPlainString() + "%"
        : "" + rows;
  }
}
