package io.chunjun.core.fit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded properties of the carriers, the text forms and the fast path. */
class ValuePropertiesTest {
  private static final int CASES = 30_000;
  private static final List<Kind> KINDS =
      List.of(
          Kind.BOOLEAN,
          Kind.INTEGER,
          Kind.FLOAT,
          Kind.DOUBLE,
          Kind.DECIMAL,
          Kind.DATE,
          Kind.TIME,
          Kind.TIMESTAMP,
          Kind.INSTANT,
          Kind.TEXT,
          Kind.BYTES);

  private final Random random = new Random(20_240_229);

  @Test
  void everyValueSurvivesItsCarrierAndItsText() throws MisfitException {
    for (int i = 0; i < CASES; i++) {
      ValueType type = type(KINDS.get(i % KINDS.size()));
      Object value = valueOf(type);
      ColumnVector vector = vectorOf(type, value);
      Bytes text = new Bytes(1);
      ValueText.write(vector, 0, text);
      assertThat(vector.get(0)).isEqualTo(value);
      assertThat(text.toString()).isEqualTo(ValueText.of(value));
      if (type.kind() != Kind.BYTES && type.kind() != Kind.TEXT) {
        assertThat(
                new Coercion(ValueType.of(Kind.TEXT), type, FitPolicy.EXACT).apply(text.toString()))
            .isEqualTo(value);
      }
    }
  }

  @Test
  void theFastCheckPassesOnlyWhatCoercionLeavesAsItIs() throws MisfitException {
    int passed = 0;
    for (int i = 0; i < CASES; i++) {
      Kind kind = KINDS.get(i % KINDS.size());
      ValueType source = type(kind);
      ValueType target =
          type(random.nextInt(4) == 0 ? KINDS.get(random.nextInt(KINDS.size())) : kind);
      ColumnVector vector = vectorOf(source, valueOf(source));
      if (!vector.hasSpecials() && FastCheck.between(source, target).passes(vector)) {
        Object coerced = new Coercion(source, target, FitPolicy.EXACT).apply(vector.get(0));
        if (coerced instanceof BigDecimal number) {
          assertThat(number).isEqualByComparingTo((BigDecimal) vector.get(0));
        } else {
          assertThat(vector.as(target).get(0)).as("%s into %s", source, target).isEqualTo(coerced);
        }
        passed++;
      }
    }
    assertThat(passed).isBetween(CASES / 4, CASES * 3 / 4);
  }

  private ValueType type(Kind kind) {
    ValueType plain = ValueType.of(kind);
    return switch (kind) {
      case INTEGER -> ValueType.signed(8 << random.nextInt(4));
      case FLOAT, DOUBLE -> random.nextBoolean() ? plain : plain.with(Trait.NON_FINITE);
      case DECIMAL -> {
        int precision = random.nextInt(25);
        yield precision == 0 ? plain : ValueType.decimal(precision, random.nextInt(precision + 1));
      }
      case DATE -> random.nextBoolean() ? plain : plain.between(-10_000, 10_000);
      case TIME, TIMESTAMP, INSTANT ->
          (random.nextBoolean() ? plain : plain.between(0, Micros.PER_DAY))
              .scaled(random.nextInt(10));
      case TEXT ->
          plain
              .sized(random.nextInt(12))
              .with(
                  List.of(Trait.NO_NUL, Trait.SIZE_IN_BYTES, Trait.TRIMS, Trait.DYNAMIC)
                      .get(random.nextInt(4)));
      case BYTES ->
          random.nextBoolean()
              ? plain.sized(random.nextInt(4))
              : plain.sized(1 + random.nextInt(3)).with(Trait.PADS);
      default -> plain;
    };
  }

  /** Draws until the type holds the value, rounding where it must. */
  private Object valueOf(ValueType type) {
    Coercion rounding =
        new Coercion(
            ValueType.of(type.kind()), type, new FitPolicy(true, false, false, false, null));
    while (true) {
      try {
        return rounding.apply(anyValue(type.kind()));
      } catch (MisfitException drawAgain) {
        continue;
      }
    }
  }

  private Object anyValue(Kind kind) {
    long number = random.nextLong() >> random.nextInt(64);
    Instant instant =
        Instant.ofEpochSecond(number % 200_000_000_000L, random.nextInt(1_000_000_000));
    return switch (kind) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER -> number;
      case FLOAT -> Float.intBitsToFloat(random.nextInt());
      case DOUBLE -> Double.longBitsToDouble(random.nextLong());
      case DECIMAL -> BigDecimal.valueOf(number, random.nextInt(20));
      case DATE -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
      case TIME -> Duration.between(Instant.EPOCH, instant);
      case TIMESTAMP -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      case INSTANT -> instant;
      case BYTES -> new BigInteger(random.nextInt(24), random).toByteArray();
      default ->
          random
              .ints(random.nextInt(12), 0, 6)
              .mapToObj(List.of("a", " ", "\0", "é", "中", "😀")::get)
              .collect(joining());
    };
  }

  private static ColumnVector vectorOf(ValueType type, Object value) {
    ColumnVector vector = new ColumnVector(type, 1, 0);
    vector.add(value);
    return vector;
  }
}
