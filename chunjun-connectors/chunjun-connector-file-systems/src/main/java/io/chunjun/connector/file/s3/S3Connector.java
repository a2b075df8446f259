package io.chunjun.connector.file.s3;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.file.FileConnector;
import io.chunjun.connector.file.format.Habits;
import io.chunjun.connector.file.read.ReaderOptions;
import io.chunjun.connector.file.remote.ServerUrl;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.connector.file.write.WriterOptions;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.json.Json;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The objects of a bucket in S3, or in a store with its API. */
public final class S3Connector extends FileConnector {
  private static final String[] PATH_NAMES = {"objects", "object"};

  private static final Option<List<String>> READ_PATH =
      Option.of(
              ReaderOptions.PATH.key(),
              new OptionType<List<String>>(
                  ReaderOptions.PATH.type().description(), S3Connector::paths, null, false),
              "Keys, folders, or patterns with *, ? and **.")
          .alsoNamed(PATH_NAMES)
          .withExample(List.of("data/*.csv"))
          .required();

  private static final Habits OF_ADDAX = new Habits(',', "\\N", true, false, false, null);

  @Override
  public String name() {
    return "s3";
  }

  @Override
  public String summary() {
    return "Objects in S3, MinIO and other stores with its API, in any format";
  }

  @Override
  public List<String> schemes() {
    return List.of("s3", "s3a");
  }

  @Override
  protected OptionSet volumeOptions() {
    return S3Options.ALL;
  }

  @Override
  protected Option<List<String>> readerPath() {
    return READ_PATH;
  }

  @Override
  protected Option<String> writerPath() {
    return WriterOptions.PATH.alsoNamed(PATH_NAMES).required();
  }

  @Override
  protected OptionSet ownReaderOptions() {
    return OptionSet.of(
        Option.of("objectsRegex", OptionType.TEXT, "Chooses among the keys.")
            .unsupported(
                "Use wildcards in objects, or filterRegex, which matches what follows a key's last"
                    + " slash."));
  }

  @Override
  protected void checkVolume(Options options, Findings findings) {
    S3Options.check(options, findings);
  }

  @Override
  protected Habits habits(Options options) {
    return options.isSet(S3Options.ACCESS_ID) ? OF_ADDAX : Habits.PLAIN;
  }

  @Override
  protected Volumes volumes(Options options) {
    return new Bucket(options, System.getenv());
  }

  @Override
  protected Map<String, Object> optionsOf(Address address) {
    ServerUrl url = ServerUrl.parse(address.url(), "s3://id:secret@bucket/folder");
    if (!url.port().isEmpty()) {
      throw new RefusedException(
          "An s3 URL names the bucket, and no server. Give that as --source-option or"
              + " --target-option endpoint=URL.");
    }
    return Map.of(
        S3Options.BUCKET.key(),
        url.host(),
        S3Options.ACCESS_KEY.key(),
        requireNonNullElse(address.user(), ""),
        S3Options.SECRET_KEY.key(),
        requireNonNullElse(address.password(), ""),
        "path",
        url.path().isEmpty() ? "/" : url.path());
  }

  /** ChunJun's SQL has the list as JSON in a text. */
  private static Optional<List<String>> paths(Object json, String path, Findings findings) {
    Object list = json;
    if (json instanceof String text && text.strip().matches("(?s)\\[\\s*\".*")) {
      try {
        list = Json.parse("{\"keys\":" + text + "}").list("keys", String.class);
      } catch (RuntimeException e) {
        findings.problem(path, "must be a key, or a list such as [\"a.csv\", \"b.csv\"].");
        return Optional.empty();
      }
    }
    Optional<List<String>> paths = ReaderOptions.PATH.type().parse(list, path, findings);
    if (paths.filter(List::isEmpty).isPresent()) {
      findings.problem(path, "is empty. Name a key, a folder or a pattern.");
    } else if (paths.orElse(List.of()).stream().anyMatch(each -> each.endsWith(".*"))) {
      findings.problem(
          path,
          "ends in .*, which ChunJun reads as any ending. Write * for that, or .?* for a dot and an"
              + " ending.");
    }
    return paths;
  }
}
