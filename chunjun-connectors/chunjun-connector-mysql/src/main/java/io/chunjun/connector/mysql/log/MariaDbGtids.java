package io.chunjun.connector.mysql.log;

import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MariaDB's last transaction in each replication domain. */
record MariaDbGtids(SortedMap<Long, Last> domains) implements Gtids {
  private static final Pattern ONE = Pattern.compile("(\\d{1,10})-(\\d{1,10})-(\\d{1,20})");

  record Last(long server, long number) {}

  static MariaDbGtids of(long domain, long server, long number) {
    SortedMap<Long, Last> domains = new TreeMap<>();
    domains.put(domain, new Last(server, number));
    return new MariaDbGtids(domains);
  }

  /** Throws IllegalArgumentException. */
  static MariaDbGtids parse(String text) {
    SortedMap<Long, Last> domains = new TreeMap<>();
    for (String item : text.isBlank() ? new String[0] : text.split(",", -1)) {
      Matcher parts = ONE.matcher(item.strip());
      if (!parts.matches()) {
        throw new IllegalArgumentException("not a GTID");
      }
      domains.put(
          Long.parseLong(parts.group(1)),
          new Last(Long.parseLong(parts.group(2)), Long.parseUnsignedLong(parts.group(3))));
    }
    return new MariaDbGtids(domains);
  }

  /** The list at the start of a file. It has each domain's latest entry last. */
  static MariaDbGtids read(Input list) {
    SortedMap<Long, Last> domains = new TreeMap<>();
    for (long left = list.little(4) & 0x0FFF_FFFF; left > 0; left--) {
      domains.put(list.little(4), new Last(list.little(4), list.little(8)));
    }
    return new MariaDbGtids(domains);
  }

  @Override
  public boolean covers(Gtids other) {
    return other instanceof MariaDbGtids theirs
        && theirs.domains.entrySet().stream()
            .allMatch(
                entry -> {
                  Last own = domains.get(entry.getKey());
                  return own != null
                      && Long.compareUnsigned(own.number, entry.getValue().number) >= 0;
                });
  }

  @Override
  public Gtids plus(Gtids later) {
    SortedMap<Long, Last> all = new TreeMap<>(domains);
    all.putAll(((MariaDbGtids) later).domains);
    return new MariaDbGtids(all);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    domains.forEach(
        (domain, last) ->
            text.add(domain + "-" + last.server + "-" + Long.toUnsignedString(last.number)));
    return text.toString();
  }
}
