package io.chunjun.connector.file.format;

import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionType;
import java.util.regex.Pattern;

/** The point or comma in numbers that are spelt as text. */
public final class DecimalSign {
  public static final Option<Character> OPTION =
      Option.of(
              "decimalSeparator",
              OptionType.scalar(
                  ". or ,",
                  text -> {
                    if (!text.matches("[.,]")) {
                      throw new IllegalArgumentException("must be a point or a comma.");
                    }
                    return text.charAt(0);
                  }),
              "That of the text that is read as numbers.")
          .withDefault('.');

  private static final Pattern WITH_COMMA =
      Pattern.compile("\\s*[-+]?[\\d. ]*,\\d+(?:[eE][-+]?\\d+)?\\s*");
  private static final Pattern WITH_POINT =
      Pattern.compile("\\s*[-+]?[\\d, ]*\\.[\\d.,]+(?:[eE][-+]?\\d+)?\\s*");

  private DecimalSign() {}

  /** Either sign can also group thousands, so only the one that the job names is taken. */
  public static String withPoint(String number, char sign) throws UndecodableException {
    if (sign == ',' && WITH_POINT.matcher(number).matches()) {
      throw new UndecodableException(
          "the number "
              + number
              + " has a point, and decimalSeparator is a comma. Save it without thousands"
              + " separators");
    } else if (sign != ',' && WITH_COMMA.matcher(number).matches()) {
      throw new UndecodableException(
          "the number "
              + number
              + " has a comma. If that is its decimal point, set decimalSeparator to a comma");
    }
    return number.replace(sign, '.');
  }
}
