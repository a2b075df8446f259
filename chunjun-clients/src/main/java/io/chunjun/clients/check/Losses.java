package io.chunjun.clients.check;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import io.chunjun.ddl.Widening;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Says which values of one column another cannot take as they are. It errs towards saying so. */
final class Losses {
  private static final String REJECTED = "rejects ";

  private final Column source;
  private final Column target;
  private final ValueType from;
  private final ValueType to;
  private final FitPolicy policy;
  private final List<String> losses = new ArrayList<>();

  private Losses(Column source, Column target, FitPolicy policy) {
    this.source = source;
    this.target = target;
    this.from = source.type();
    this.to = target.type();
    this.policy = policy;
  }

  /** Each is a phrase such as "rejects NULL". */
  static List<String> of(Column source, Column target, FitPolicy policy) {
    Losses found = new Losses(source, target, policy);
    if (target.isGenerated()) {
      return source.isGenerated() ? List.of() : List.of("is computed, and not written");
    } else if (!target.type().has(Trait.UNTYPED)) {
      found.ofValues();
      found.ofOddValues();
    }
    found.rejects(source.nullable() && !target.nullable(), "NULL");
    return found.losses;
  }

  private void ofValues() {
    Kind kind = to.kind();
    if (from.has(Trait.DYNAMIC) && !to.has(Trait.DYNAMIC)) {
      rejects(
          kind != Kind.TEXT || from.kind() != Kind.TEXT,
          "values of another kind, which the source can hold");
    }
    if (kind == Kind.TEXT || kind == Kind.BYTES || kind == Kind.BITS) {
      ofTexts();
    } else if (kind.isNumber() && (from.kind().isNumber() || from.kind() == Kind.BOOLEAN)) {
      ofNumbers();
    } else if (kind.isTemporal()
        && from.kind().isTemporal()
        && (kind == Kind.TIME) == (from.kind() == Kind.TIME)) {
      ofTimes();
    } else if (kind == Kind.BOOLEAN && from.kind().isNumber()) {
      rejects(true, "numbers other than 0 and 1");
    } else if (kind != from.kind() || (kind == Kind.NATIVE && !Widening.holds(target, source))) {
      rejects(true, "what is no " + target.raw().declaration());
    }
  }

  private void ofNumbers() {
    boolean isSigned =
        from.kind() == Kind.INTEGER
            ? from.min() < 0
            : from.kind() != Kind.BOOLEAN && !source.raw().unsigned();
    rejects(isSigned && target.raw().unsigned() && to.kind() != Kind.INTEGER, "negative numbers");
    if (to.kind() == Kind.FLOAT || to.kind() == Kind.DOUBLE) {
      int digits = to.kind() == Kind.FLOAT ? 6 : 15;
      boolean isFloating = from.kind() == Kind.FLOAT || from.kind() == to.kind();
      rounds(
          (!isFloating && (long) wholeDigits(from) + scaleOf(from) > digits)
              || to.scale() < scaleOf(from),
          "numbers with more digits than it has");
      return;
    }

    rejects(
        !holdsWholePart(),
        to.kind() == Kind.INTEGER
            ? "numbers outside " + to.min() + " to " + to.max()
            : "numbers with over " + wholeDigits(to) + " digits before the point");
    rounds(
        scaleOf(to) < scaleOf(from),
        "numbers with over " + scaleOf(to) + " digits after the point");
  }

  private boolean holdsWholePart() {
    if (from.kind() == Kind.INTEGER && to.kind() == Kind.INTEGER) {
      return from.within(to);
    } else if (from.kind() == Kind.BOOLEAN || wholeDigits(to) == Integer.MAX_VALUE) {
      return true;
    } else if (to.kind() == Kind.INTEGER) {
      return to.min() < 0 && wholeDigits(from) < wholeDigits(to);
    }
    return wholeDigits(from) <= wholeDigits(to);
  }

  private void ofTimes() {
    if (to.kind() == Kind.DATE) {
      rounds(from.kind() != Kind.DATE, "times of day");
    } else {
      rounds(
          from.kind() != Kind.DATE && to.scale() < from.scale(),
          "fractions of over " + to.scale() + " digits");
    }
    boolean isSameUnit = (from.kind() == Kind.DATE) == (to.kind() == Kind.DATE);
    rejects(
        isSameUnit ? !from.within(to) : to.kind() == Kind.INSTANT && to.min() > 0,
        "times outside its range");
    rejects(
        from.has(Trait.CALENDAR_UNITS) && !to.has(Trait.CALENDAR_UNITS),
        "intervals of days or months");
    rejects(
        from.kind() != Kind.INSTANT && to.kind() == Kind.INSTANT && !isFixed(target),
        "times that the zone's clocks skip or show twice");
    if (from.kind() == Kind.INSTANT && to.kind() != Kind.INSTANT && !isFixed(source)) {
      losses.add("keeps no zone, so that two instants can become one time when the clocks go back");
    }
  }

  private void ofTexts() {
    if (!to.labels().isEmpty()) {
      rejects(
          from.labels().isEmpty()
              || !to.labels().containsAll(from.labels())
              || (from.has(Trait.LABEL_SET) && !to.has(Trait.LABEL_SET)),
          "what is not among its labels");
      return;
    }
    if (to.kind() == Kind.BITS && from.kind() != Kind.BITS) {
      rejects(
          from.kind() != Kind.BOOLEAN,
          "what " + target.raw().declaration() + " cannot spell in bits");
      return;
    }
    rejects(
        to.kind() == Kind.BYTES
            && to.has(Trait.PADS)
            && from.kind() != Kind.UUID
            && !(from.has(Trait.PADS) && from.size() == to.size()),
        "values of under " + to.size() + " bytes");
    long longest = longest();
    rejects(
        to.size() > 0 && (longest == 0 || longest > to.size()),
        "values of over "
            + to.size()
            + (to.kind() == Kind.BITS
                ? " bits"
                : to.kind() == Kind.BYTES || to.has(Trait.SIZE_IN_BYTES)
                    ? " bytes"
                    : " characters"));
    rejects(from.kind() == Kind.BYTES && to.kind() == Kind.TEXT, "bytes that are not UTF-8");
    rejects(
        to.kind() == Kind.TEXT
            && from.kind() == Kind.TEXT
            && (to.has(Trait.TRIMS) || to.has(Trait.PADS))
            && !from.has(Trait.TRIMS)
            && !from.has(Trait.PADS),
        "trailing spaces");
    String charset = target.raw().charset();
    rejects(
        from.kind().isText()
            && charset != null
            && !charset.matches("utf8mb4|utf16.*|utf32|binary")
            && !charset.equals(source.raw().charset()),
        "characters that " + charset + " lacks");
    if (target.key()
        && to.has(Trait.IGNORES_CASE)
        && from.kind() == Kind.TEXT
        && !from.has(Trait.IGNORES_CASE)) {
      losses.add("takes keys that differ only in letter case for one");
    }
  }

  private void ofOddValues() {
    boolean takesText = to.kind().isText() || to.has(Trait.DYNAMIC);
    rejects(
        from.has(Trait.NON_FINITE) && !to.has(Trait.NON_FINITE) && !takesText, "NaN and infinity");
    if (from.has(Trait.ZERO_DATES) && !to.has(Trait.ZERO_DATES) && !takesText) {
      losses.add(policy.zeroDateAsNull() ? "gets NULL for zero dates" : REJECTED + "zero dates");
    }
    if (from.kind() == Kind.TEXT
        && from.labels().isEmpty()
        && !from.has(Trait.NO_NUL)
        && to.has(Trait.NO_NUL)) {
      losses.add((policy.stripNul() ? "drops " : REJECTED) + "U+0000");
    }
    if (to.has(Trait.UNIQUE_KEYS) && !from.has(Trait.UNIQUE_KEYS)) {
      losses.add("respells documents, and rejects repeated names");
    }
  }

  /** The source's longest text in the target's unit; 0 if it has no limit. */
  private long longest() {
    return switch (from.kind()) {
      case TEXT ->
          from.size()
              * (!from.has(Trait.SIZE_IN_BYTES)
                      && (to.has(Trait.SIZE_IN_BYTES) || to.kind() == Kind.BYTES)
                  ? 4
                  : 1);
      case BYTES, BITS -> from.size();
      case INTEGER -> wholeDigits(from) + 1L;
      case DECIMAL -> from.size() == 0 ? 0 : from.size() + "-0.".length();
      case BOOLEAN -> "false".length();
      case DATE -> "-5874897-12-31".length();
      case UUID, FLOAT, DOUBLE, TIMESTAMP, INSTANT -> new UUID(0, 0).toString().length();
      case TIME -> from.has(Trait.CALENDAR_UNITS) ? 100 : "-2562047788:00:54.775807".length();
      case JSON, NATIVE -> 0;
    };
  }

  private boolean isFixed(Column instant) {
    ZoneId zone = policy.zone() == null ? instant.zone() : policy.zone();
    return zone != null && zone.getRules().isFixedOffset();
  }

  private static int wholeDigits(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case INTEGER ->
          Math.max(
              BigDecimal.valueOf(type.min()).precision(),
              BigDecimal.valueOf(type.max()).precision());
      case DECIMAL -> type.size() == 0 ? Integer.MAX_VALUE : (int) type.size() - type.scale();
      default -> Integer.MAX_VALUE;
    };
  }

  private static int scaleOf(ValueType type) {
    return type.kind() == Kind.INTEGER || type.kind() == Kind.BOOLEAN ? 0 : type.scale();
  }

  private void rejects(boolean holds, String what) {
    if (holds) {
      losses.add(REJECTED + what);
    }
  }

  private void rounds(boolean holds, String what) {
    if (holds) {
      losses.add((policy.round() ? "rounds " : REJECTED) + what);
    }
  }
}
