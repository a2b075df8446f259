package io.chunjun.connector.file;

import io.chunjun.connector.file.volume.LocalVolume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.Map;

/** The files of the machine that runs the job. */
public class LocalConnector extends FileConnector {
  @Override
  public String name() {
    return "file";
  }

  @Override
  public List<String> aliases() {
    return List.of("txtfile");
  }

  @Override
  public String summary() {
    return "Local files, in any format";
  }

  @Override
  public List<String> schemes() {
    return List.of("file");
  }

  @Override
  protected final OptionSet volumeOptions() {
    return OptionSet.of();
  }

  @Override
  protected final Volumes volumes(Options options) {
    return new LocalVolume();
  }

  @Override
  protected final Map<String, Object> optionsOf(Address address) {
    return Map.of("path", address.url());
  }
}
