package io.chunjun.connector.file.s3;

import io.chunjun.connector.queue.net.Tls;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.stream.Stream;

/** The options that say where a bucket is, and how to log in. */
final class S3Options {
  private static final OptionType<Long> PART = OptionType.wholeNumber(5 << 20, 5L << 30);

  static final Option<String> ENDPOINT =
      Option.of(
          "endpoint",
          OptionType.scalar("URL", S3Options::endpoint),
          "That of a store other than Amazon's, such as http://minio:9000. By default"
              + " AWS_ENDPOINT_URL.");
  static final Option<String> REGION =
      Option.of(
              "region",
              OptionType.TEXT,
              "The bucket's. By default AWS_REGION, and else with an endpoint us-east-1.")
          .withExample("us-east-1");
  static final Option<String> BUCKET =
      Option.of(
              "bucket",
              OptionType.scalar("name", S3Options::bucket),
              "The bucket, which must exist.")
          .withExample("lake")
          .required();
  static final Option<String> ACCESS_KEY =
      Option.of(
              "accessKey",
              OptionType.SECRET,
              "The key's id; but beside accessId, its secret. By default AWS_ACCESS_KEY_ID.")
          .alsoNamed("assessKey");
  static final Option<String> SECRET_KEY =
      Option.of(
          "secretKey", OptionType.SECRET, "The key's secret. By default AWS_SECRET_ACCESS_KEY.");
  static final Option<String> ACCESS_ID =
      Option.of("accessId", OptionType.SECRET, "The key's id, as Addax calls it.");
  static final Option<String> TOKEN =
      Option.of(
          "sessionToken",
          OptionType.SECRET,
          "That of a temporary key. By default AWS_SESSION_TOKEN.");
  static final Option<Boolean> INSTANCE_ROLE =
      Option.of(
              "useInstanceRole",
              OptionType.BOOLEAN,
              "Gets keys from the metadata service of each EC2 machine that runs the job.")
          .withDefault(false);
  static final Option<Boolean> PATH_STYLE =
      Option.of(
          "pathStyleAccessEnabled",
          OptionType.BOOLEAN,
          "Puts the bucket into the URL's path, and not before its host. By default with an"
              + " endpoint and no accessId.");
  static final Option<Long> TIMEOUT =
      Option.of(
              "timeout",
              OptionType.wholeNumber(1, Integer.MAX_VALUE),
              "Milliseconds for which a request may stand still.")
          .withDefault(60_000L);
  static final Option<Long> PAGE =
      Option.of("fetchSize", OptionType.wholeNumber(1, 1_000), "The keys in one page of a list.")
          .withDefault(1_000L);
  static final Option<Long> PART_BYTES =
      Option.of(
              "partSize",
              PART,
              "The bytes in each part of an upload. They double after every 1,000 parts.")
          .withDefault(8L << 20);
  static final Option<Long> COPY_BYTES =
      Option.of(
              "copyPartSize",
              PART,
              "A larger object is moved into place in parts of this many bytes.")
          .withDefault(256L << 20);
  static final Option<Boolean> CONDITIONAL =
      Option.of(
              "conditionalWrites",
              OptionType.BOOLEAN,
              "If false, a store without If-None-Match is written too. Only one process may then"
                  + " write to the path at a time.")
          .withDefault(true);

  static final OptionSet ALL =
      OptionSet.of(
              ENDPOINT,
              REGION,
              BUCKET,
              ACCESS_KEY,
              SECRET_KEY,
              ACCESS_ID,
              TOKEN,
              INSTANCE_ROLE,
              PATH_STYLE,
              TIMEOUT,
              PAGE,
              PART_BYTES,
              COPY_BYTES,
              CONDITIONAL)
          .and(Tls.OPTIONS);

  private S3Options() {}

  static void check(Options options, Findings findings) {
    long keys = Stream.of(ACCESS_ID, ACCESS_KEY, SECRET_KEY).filter(options::isSet).count();
    if (keys == 1 || keys == 3 || (keys == 0 && options.isSet(TOKEN))) {
      findings.problem(
          options.path(ACCESS_KEY),
          "a key has an id and a secret. Set accessKey and secretKey, or as in Addax accessId and"
              + " accessKey.");
    } else if (keys > 0 && options.get(INSTANCE_ROLE)) {
      findings.problem(
          options.path(INSTANCE_ROLE), "contradicts the job's key. Keep one of the two.");
    }
    if (options.find(ENDPOINT).filter(url -> url.startsWith("http:")).isPresent()) {
      Tls.refuseAny(options, "Use an endpoint with https.", findings);
    }
  }

  /** With a scheme, and without a slash at its end. */
  static String endpoint(String text) {
    String complaint = "must be like https://host:port, without a login or parameters.";
    try {
      URI url =
          new URI((text.contains("://") ? "" : "https://") + text.strip().replaceFirst("/+$", ""));
      if (!url.getScheme().matches("https?")
          || url.getHost() == null
          || url.getUserInfo() != null
          || url.getQuery() != null) {
        throw new IllegalArgumentException(complaint);
      }
      return url.toString();
    } catch (URISyntaxException e) {
      // Its message quotes the text.
      throw new IllegalArgumentException(complaint);
    }
  }

  private static String bucket(String text) {
    if (!text.strip().matches("[\\w.-]+")) {
      throw new IllegalArgumentException(
          "must be only the bucket's name. Folders belong in the path.");
    }
    return text.strip();
  }
}
