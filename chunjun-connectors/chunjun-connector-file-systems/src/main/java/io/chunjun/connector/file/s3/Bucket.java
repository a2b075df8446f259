package io.chunjun.connector.file.s3;

import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.connector.queue.net.Tls;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.option.Options;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * How a bucket is reached. The launcher's environment fills in what the job leaves out, and the
 * client is told all, so that it looks into no profile and asks no metadata service by itself.
 */
final class Bucket implements Volumes {
  private static final long serialVersionUID = 1L;

  private record Key(String id, String secret, @Nullable String token) implements Serializable {
    @Override
    public String toString() {
      return "a key";
    }
  }

  /** What the volume needs to know. */
  record Limits(Duration timeout, int page, long partBytes, long copyBytes, boolean hasConditions)
      implements Serializable {}

  private final String name;
  private final @Nullable String endpoint;
  private final String region;
  private final @Nullable Key key;
  private final boolean isPathStyle;
  private final Tls tls;
  private final Limits limits;
  private final AtomicBoolean hasProvenConditions = new AtomicBoolean();

  Bucket(Options options, Map<String, String> environment) {
    name = options.get(S3Options.BUCKET);
    endpoint = options.find(S3Options.ENDPOINT).or(() -> endpointIn(environment)).orElse(null);
    region =
        options
            .find(S3Options.REGION)
            .or(() -> variable(environment, "AWS_REGION", "AWS_DEFAULT_REGION"))
            .or(() -> Optional.ofNullable(endpoint).map(any -> "us-east-1"))
            .orElseThrow(
                () ->
                    new RefusedException(
                        options.path(S3Options.REGION) + ": is missing. Set it, or an endpoint."))
            .strip();
    key = options.get(S3Options.INSTANCE_ROLE) ? null : keyOf(options, environment);
    isPathStyle =
        options
            .find(S3Options.PATH_STYLE)
            .orElse(endpoint != null && !options.isSet(S3Options.ACCESS_ID));
    tls = Tls.of(options);
    limits =
        new Limits(
            Duration.ofMillis(options.get(S3Options.TIMEOUT)),
            options.get(S3Options.PAGE).intValue(),
            options.get(S3Options.PART_BYTES),
            options.get(S3Options.COPY_BYTES),
            options.get(S3Options.CONDITIONAL));
  }

  @Override
  public Volume open() {
    try (TemporaryClassLoaderContext unused =
        TemporaryClassLoaderContext.of(Bucket.class.getClassLoader())) {
      return new S3Volume(new Requests(this, client()));
    }
  }

  @Override
  public String label() {
    return endpoint == null ? "s3://" + name : endpoint + "/" + name;
  }

  @Override
  public String toString() {
    return label();
  }

  String name() {
    return name;
  }

  Limits limits() {
    return limits;
  }

  AtomicBoolean hasProvenConditions() {
    return hasProvenConditions;
  }

  /** Other stores know neither Amazon's newer checksums nor its chunks, so uploads carry an MD5. */
  private S3Client client() {
    S3ClientBuilder builder =
        S3Client.builder()
            .region(Region.of(region))
            .credentialsProvider(credentials())
            .defaultsMode(DefaultsMode.STANDARD)
            .forcePathStyle(isPathStyle)
            .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .overrideConfiguration(
                client ->
                    client
                        .defaultProfileFile(ProfileFile.aggregator().build())
                        .retryStrategy(RetryMode.STANDARD))
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .connectionTimeout(limits.timeout)
                    .socketTimeout(limits.timeout)
                    .connectionMaxIdleTime(Duration.ofSeconds(10))
                    .tcpKeepAlive(true)
                    .tlsSocketStrategy(
                        new DefaultClientTlsStrategy(
                            tls.context(),
                            HostnameVerificationPolicy.BOTH,
                            new DefaultHostnameVerifier())));
    if (endpoint != null) {
      builder.endpointOverride(URI.create(endpoint));
    }
    return builder.build();
  }

  private AwsCredentialsProvider credentials() {
    if (key == null) {
      return InstanceProfileCredentialsProvider.create();
    }
    return StaticCredentialsProvider.create(
        key.token == null
            ? AwsBasicCredentials.create(key.id, key.secret)
            : AwsSessionCredentials.create(key.id, key.secret, key.token));
  }

  private static Key keyOf(Options options, Map<String, String> environment) {
    List<String> given =
        Stream.of(S3Options.ACCESS_ID, S3Options.ACCESS_KEY, S3Options.SECRET_KEY)
            .flatMap(option -> options.find(option).stream())
            .toList();
    if (!given.isEmpty()) {
      return new Key(given.get(0), given.get(1), options.find(S3Options.TOKEN).orElse(null));
    }
    Optional<String> id = variable(environment, "AWS_ACCESS_KEY_ID");
    Optional<String> secret = variable(environment, "AWS_SECRET_ACCESS_KEY");
    Optional<String> token = variable(environment, "AWS_SESSION_TOKEN");
    if (id.isEmpty() || secret.isEmpty()) {
      throw new RefusedException(
          options.path(S3Options.ACCESS_KEY)
              + ": is missing. Set it and secretKey, or AWS_ACCESS_KEY_ID and"
              + " AWS_SECRET_ACCESS_KEY, or on EC2 useInstanceRole.");
    }
    secret.ifPresent(Secrets::register);
    token.ifPresent(Secrets::register);
    return new Key(id.get(), secret.get(), token.orElse(null));
  }

  private static Optional<String> endpointIn(Map<String, String> environment) {
    try {
      return variable(environment, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
          .map(S3Options::endpoint);
    } catch (IllegalArgumentException e) {
      throw new RefusedException("AWS_ENDPOINT_URL " + e.getMessage(), e);
    }
  }

  private static Optional<String> variable(Map<String, String> environment, String... names) {
    return Stream.of(names)
        .map(each -> environment.getOrDefault(each, ""))
        .filter(value -> !value.isBlank())
        .findFirst();
  }
}
