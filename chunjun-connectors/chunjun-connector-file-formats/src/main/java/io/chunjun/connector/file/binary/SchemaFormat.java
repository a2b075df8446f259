package io.chunjun.connector.file.binary;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.file.format.FileFormat;
import io.chunjun.connector.file.format.FormatChoice;
import io.chunjun.core.option.OptionSet;
import java.util.List;

/** A format with one name, which is its ending, and no option but its codec. */
public abstract class SchemaFormat implements FileFormat {
  private final String name;
  private final List<String> codecs;

  /** The first codec is the default. */
  protected SchemaFormat(String name, String... codecs) {
    this.name = name;
    this.codecs = List.of(codecs);
  }

  @Override
  public final List<String> names() {
    return List.of(name);
  }

  @Override
  public final List<String> endings() {
    return List.of(name);
  }

  @Override
  public final OptionSet readerOptions() {
    return OptionSet.of();
  }

  @Override
  public final OptionSet writerOptions() {
    return OptionSet.of();
  }

  @Override
  public final List<String> codecs() {
    return codecs;
  }

  protected final String codecOf(FormatChoice choice) {
    return requireNonNullElse(choice.codec(), codecs.get(0));
  }
}
