package io.chunjun.connector.mysql;

import io.chunjun.core.error.Suggestions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** How much a connection demands of TLS, under Connector/J's names. */
enum Tls {
  DISABLED("disable"),
  /** Encrypts if the server can. The driver has no such mode, so the dialect tries both. */
  PREFERRED("trust"),
  REQUIRED("trust"),
  VERIFY_CA("verify-ca"),
  VERIFY_IDENTITY("verify-full");

  private final String driverMode;

  Tls(String driverMode) {
    this.driverMode = driverMode;
  }

  /** The value of sslMode, in either driver's spelling. */
  static Tls named(String name) {
    for (Tls mode : values()) {
      if (mode.name().equalsIgnoreCase(name)
          || (mode != PREFERRED && mode.driverMode.equalsIgnoreCase(name.replace('_', '-')))) {
        return mode;
      }
    }
    throw new IllegalArgumentException(
        "sslMode cannot be \""
            + name
            + "\". "
            + Suggestions.offer(name, Stream.of(values()).map(Tls::name).toList()));
  }

  void configure(Properties driver) throws SQLException {
    driver.setProperty("sslMode", driverMode);
    if ((this == VERIFY_CA || this == VERIFY_IDENTITY) && !driver.containsKey("serverSslCert")) {
      // With a trust store the driver starts to log in to a server that fails the check. With a
      // list of certificates it does not.
      try {
        driver.setProperty("serverSslCert", trusted(driver));
        driver.remove("trustStore");
        driver.remove("trustStoreType");
      } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
        throw new SQLException("the trust store cannot be read: " + e.getMessage(), "08000", e);
      }
    }
  }

  /** The certificates of the URL's trust store, or else of the JVM's, as PEM text. */
  private static String trusted(Properties driver) throws IOException, GeneralSecurityException {
    String place = driver.getProperty("trustStore");
    KeyStore store = null;
    if (place != null) {
      String password = driver.getProperty("trustStorePassword");
      store = KeyStore.getInstance(driver.getProperty("trustStoreType", KeyStore.getDefaultType()));
      try (InputStream in = Files.newInputStream(Path.of(place.replaceFirst("^file:(//)?", "")))) {
        store.load(in, password == null ? null : password.toCharArray());
      }
    } else if ("false".equals(driver.getProperty("fallbackToSystemTrustStore"))) {
      throw new IOException("the URL names none, and rules out the JVM's");
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    StringBuilder pem = new StringBuilder();
    for (X509Certificate each :
        ((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers()) {
      pem.append("-----BEGIN CERTIFICATE-----\n")
          .append(Base64.getMimeEncoder().encodeToString(each.getEncoded()))
          .append("\n-----END CERTIFICATE-----\n");
    }
    if (pem.isEmpty()) {
      throw new IOException("it shows no certificate, or needs its password");
    }
    return pem.toString();
  }
}
