package io.chunjun.connector.file.format;

import io.chunjun.core.option.OptionSet;
import java.util.List;

/** A way in which rows stand in files. A jar names its implementations in META-INF/services. */
public interface FileFormat {
  /** Its values of the option fileType, in small letters. */
  List<String> names();

  /** The endings by which its files are known, without the dot. */
  List<String> endings();

  /** The endings of files that belong to one of its own with the same name, and have no rows. */
  default List<String> companions() {
    return List.of();
  }

  OptionSet readerOptions();

  OptionSet writerOptions();

  /** The values of the option compress that it applies inside its files. The others wrap a file. */
  default List<String> codecs() {
    return List.of();
  }

  /** Throws {@code RefusedException} for options that cannot work together. It opens nothing. */
  InputFormat input(FormatChoice choice);

  /** The same for writing. */
  OutputFormat output(FormatChoice choice);
}
