package io.chunjun.core.fit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Coercion into text, bytes, bits and UUIDs. */
final class TextCoercion {
  private static final Pattern UUID_DIGITS =
      Pattern.compile(
          "(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})");
  private static final Pattern BIT_DIGITS = Pattern.compile("[01]*");
  private static final int UUID_BYTES = 16;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .build();

  private TextCoercion() {}

  static Object convert(Object value, ValueType source, ValueType target, FitPolicy policy)
      throws MisfitException {
    return switch (target.kind()) {
      case BYTES -> toBytes(value, source, target);
      case UUID -> toUuid(value);
      case BITS -> toBits(value, target);
      default -> toText(text(value, policy), source, target, policy);
    };
  }

  private static String text(Object value, FitPolicy policy) throws MisfitException {
    if (value instanceof byte[] bytes) {
      try {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      } catch (CharacterCodingException e) {
        throw new MisfitException("its bytes are not UTF-8 text");
      }
    }
    return value instanceof Instant instant
        ? ValueText.of(instant, requireNonNullElse(policy.zone(), ZoneOffset.UTC))
        : ValueText.of(value);
  }

  private static String toText(String given, ValueType source, ValueType target, FitPolicy policy)
      throws MisfitException {
    String text = given;
    if (target.has(Trait.NO_NUL) && text.indexOf(0) >= 0) {
      if (!policy.stripNul()) {
        throw new MisfitException(
            "the column cannot hold the character U+0000; the writer option stripNul removes it");
      }
      text = text.replace("\0", "");
    }
    if (source.has(Trait.PADS) && source.kind().isText() && length(text, target) > target.size()) {
      // The padding is the source column's, not the value's.
      text = target.size() == 0 ? text : withoutTrailingSpaces(text);
    }
    long length = length(text, target);
    if (!target.labels().isEmpty()) {
      checkLabels(text, target);
    } else if (target.size() > 0 && length > target.size()) {
      String unit = target.has(Trait.SIZE_IN_BYTES) ? " bytes" : " characters";
      throw new MisfitException("its " + length + unit + " are too many");
    }
    if (target.has(Trait.UNIQUE_KEYS)) {
      checkUniqueKeys(text);
    }
    boolean losesSpaces =
        target.has(Trait.TRIMS) || (target.has(Trait.PADS) && length < target.size());
    if (losesSpaces && text.endsWith(" ") && !source.has(Trait.PADS)) {
      throw new MisfitException("a fixed-width column does not keep its trailing spaces");
    }
    return text;
  }

  private static void checkLabels(String text, ValueType target) throws MisfitException {
    List<String> members = List.of(text);
    if (target.has(Trait.LABEL_SET)) {
      members = text.isEmpty() ? List.of() : List.of(text.split(",", -1));
    }
    if (!target.labels().containsAll(members) || Set.copyOf(members).size() < members.size()) {
      throw new MisfitException("it is not among the column's labels");
    }
  }

  private static void checkUniqueKeys(String json) throws MisfitException {
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      parser.skipChildren();
    } catch (IOException e) {
      boolean repeats = String.valueOf(e.getMessage()).startsWith("Duplicate");
      throw new MisfitException(
          repeats
              ? "an object repeats a name, and only one member would be kept"
              : "it is not valid JSON");
    }
  }

  private static long length(String text, ValueType target) {
    return target.has(Trait.SIZE_IN_BYTES)
        ? text.getBytes(UTF_8).length
        : text.codePointCount(0, text.length());
  }

  private static String withoutTrailingSpaces(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static byte[] toBytes(Object value, ValueType source, ValueType target)
      throws MisfitException {
    byte[] bytes;
    if (value instanceof byte[] given) {
      bytes = given;
    } else if (source.kind() == Kind.BITS && value instanceof String bits) {
      byte[] marked = new BigInteger("1" + "0".repeat(-bits.length() & 7) + bits, 2).toByteArray();
      bytes = Arrays.copyOfRange(marked, 1, marked.length);
    } else if (source.kind() == Kind.UUID && target.size() == UUID_BYTES) {
      bytes = HexFormat.of().parseHex(toUuid(value).replace("-", ""));
    } else {
      bytes = ValueText.of(value).getBytes(UTF_8);
    }
    if (target.size() > 0 && bytes.length > target.size()) {
      throw new MisfitException("its " + bytes.length + " bytes are too many");
    }
    if (target.has(Trait.PADS) && bytes.length < target.size()) {
      throw new MisfitException("its " + bytes.length + " bytes would be padded with zeros");
    }
    return bytes;
  }

  private static String toUuid(Object value) throws MisfitException {
    Matcher digits = UUID_DIGITS.matcher(ValueText.of(value));
    if (!digits.matches()) {
      throw new MisfitException("it is not a UUID");
    }
    return digits.replaceAll("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT);
  }

  private static String toBits(Object value, ValueType target) throws MisfitException {
    String bits;
    if (value instanceof String text) {
      bits = text;
    } else if (value instanceof byte[] bytes) {
      bits = new BigInteger(1, bytes).toString(2);
    } else {
      BigDecimal number = NumberCoercion.digits(value).stripTrailingZeros();
      bits = number.scale() > 0 ? "fraction" : number.toBigInteger().toString(2);
    }
    if (!BIT_DIGITS.matcher(bits).matches()) {
      throw new MisfitException("it is neither bits nor a whole number from 0 up");
    }
    if (target.size() > 0 && bits.length() > target.size()) {
      throw new MisfitException("its " + bits.length() + " bits are too many");
    }
    return target.has(Trait.PADS) ? "0".repeat((int) target.size() - bits.length()) + bits : bits;
  }
}
