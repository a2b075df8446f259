package io.chunjun.connector.file;

import io.chunjun.connector.file.format.Habits;
import io.chunjun.core.option.Options;
import java.util.List;

/** Local files under the name of another tool's plugin, which says their format. */
public abstract class LocalFormatConnector extends LocalConnector {
  private final String name;
  private final String format;

  protected LocalFormatConnector(String name, String format) {
    this.name = name;
    this.format = format;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public List<String> aliases() {
    return List.of();
  }

  @Override
  public final String summary() {
    return "The same as file, with the fileType " + format;
  }

  @Override
  public final List<String> schemes() {
    return List.of();
  }

  @Override
  protected Habits habits(Options options) {
    return Habits.PLAIN.inFormat(format);
  }
}
