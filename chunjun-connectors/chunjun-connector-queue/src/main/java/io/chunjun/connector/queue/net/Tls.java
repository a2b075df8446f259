package io.chunjun.connector.queue.net;

import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.core.option.Rule;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom a client trusts, and who it is. It holds its files' bytes, so a cluster needs no copies. */
public final class Tls implements Serializable {
  static final Option<String> CA_FILE =
      Option.of(
          "caFile",
          OptionType.TEXT,
          "A PEM file of the certificates to trust with TLS. By default, those that Java trusts.");
  static final Option<String> KEY_STORE =
      Option.of(
          "keyStore",
          OptionType.TEXT,
          "A PKCS #12 file with the client's key and certificate, for a server that asks for one.");
  static final Option<String> KEY_STORE_PASSWORD =
      Option.of("keyStorePassword", OptionType.SECRET, "That file's password.");

  public static final OptionSet OPTIONS =
      OptionSet.of(CA_FILE, KEY_STORE, KEY_STORE_PASSWORD)
          .with(new Rule.Needs(KEY_STORE_PASSWORD, KEY_STORE));

  private static final long serialVersionUID = 1L;

  private final byte @Nullable [] authorities;
  private final byte @Nullable [] keys;
  private final String password;

  private Tls(Options options) {
    this.authorities = read(options, CA_FILE);
    this.keys = read(options, KEY_STORE);
    this.password = options.find(KEY_STORE_PASSWORD).orElse("");
  }

  /** Refuses files that it cannot use. */
  public static Tls of(Options options) {
    Tls tls = new Tls(options);
    tls.context();
    return tls;
  }

  public static boolean isAnySet(Options options) {
    return options.isSet(CA_FILE) || options.isSet(KEY_STORE);
  }

  /** For a connection without TLS, where these options would give a false sense of safety. */
  public static void refuseAny(Options options, String remedy, Findings findings) {
    Stream.of(CA_FILE, KEY_STORE)
        .filter(options::isSet)
        .forEach(option -> findings.problem(options.path(option), "needs TLS. " + remedy));
  }

  /** It checks the server's certificate. Checking the host name is up to the socket. */
  public SSLContext context() {
    try {
      if (authorities == null && keys == null) {
        // It has the key store of javax.net.ssl.keyStore too.
        return SSLContext.getDefault();
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          keys == null ? null : identity(keys),
          authorities == null ? null : trust(authorities),
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static TrustManager[] trust(byte[] pem) {
    try {
      KeyStore trusted = KeyStore.getInstance("PKCS12");
      trusted.load(null, null);
      for (Certificate each :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem))) {
        trusted.setCertificateEntry("authority" + trusted.size(), each);
      }
      if (trusted.size() == 0) {
        throw new IOException("no certificate");
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(trusted);
      return factory.getTrustManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw new RefusedException("The file of caFile is not certificates in PEM.", e);
    }
  }

  private KeyManager[] identity(byte[] pkcs12) {
    try {
      KeyStore own = KeyStore.getInstance("PKCS12");
      own.load(new ByteArrayInputStream(pkcs12), password.toCharArray());
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(own, password.toCharArray());
      return factory.getKeyManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw new RefusedException(
          "The file of keyStore is not PKCS #12, or keyStorePassword is not its password.", e);
    }
  }

  private static byte @Nullable [] read(Options options, Option<String> file) {
    try {
      return options.isSet(file) ? Files.readAllBytes(Path.of(options.get(file))) : null;
    } catch (IOException | InvalidPathException e) {
      throw new RefusedException(
          options.path(file) + ": cannot read the file " + options.get(file) + ".", e);
    }
  }
}
