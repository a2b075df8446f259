package io.chunjun.connector.file.remote;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.chunjun.core.error.OutageException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Puts what a client library throws into words. */
public final class Failures {
  private static final int LONGEST = 300;

  private Failures() {}

  public static OutageException outage(String server, Throwable failure) {
    return new OutageException(
        "No connection to "
            + server
            + ": "
            + (hasCause(failure, UnknownHostException.class)
                ? "the host is unknown"
                : rootWords(failure))
            + ". Check the address, and that the server runs.",
        failure);
  }

  /** The advice for a certificate that is not trusted, if that is the cause. */
  public static Optional<String> distrust(Throwable failure) {
    return hasCause(failure, CertificateException.class)
            || hasCause(failure, SSLPeerUnverifiedException.class)
        ? Optional.of(
            "the server's certificate is not trusted ("
                + rootWords(failure)
                + "). Use the host name that it has, and name its authority in caFile")
        : Optional.empty();
  }

  public static boolean hasCause(Throwable failure, Class<? extends Throwable> kind) {
    return Throwables.getCausalChain(failure).stream().anyMatch(kind::isInstance);
  }

  public static String rootWords(Throwable failure) {
    return words(Throwables.getRootCause(failure));
  }

  /** One short line without a full stop. */
  public static String words(Throwable failure) {
    String text = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    return Ascii.truncate(text.lines().findFirst().orElse("").strip(), LONGEST, "...")
        .replaceFirst("\\.$", "");
  }
}
